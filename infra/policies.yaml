AWSTemplateFormatVersion: "2010-09-09"
Description: Least-privilege policies for deploying one buzz stack, and for using the buzz command against it.

Parameters:
  Stack:
    Type: String
    Description: The name of the buzz stack. Keep it short, since AWS cuts long names where it derives others from them.
    Default: buzz
    AllowedPattern: "[a-z][a-z0-9-]{0,19}"
  SesSender:
    Type: String
    Description: The stack's SesSender, if it has one, so that `buzz notify test` may send from it.
    Default: ""

Resources:
  DeployPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: sam deploy and sam delete. It cannot read or delete the archive.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action:
              - cloudformation:CreateChangeSet
              - cloudformation:DeleteChangeSet
              - cloudformation:DeleteStack
              - cloudformation:Describe*
              - cloudformation:ExecuteChangeSet
              - cloudformation:GetTemplate*
              - cloudformation:ListStackResources
            Resource:
              - !Sub arn:${AWS::Partition}:cloudformation:${AWS::Region}:${AWS::AccountId}:stack/${Stack}/*
              - !Sub arn:${AWS::Partition}:cloudformation:${AWS::Region}:${AWS::AccountId}:stack/aws-sam-cli-managed-default/*
              - !Sub arn:${AWS::Partition}:cloudformation:${AWS::Region}:aws:transform/Serverless-2016-10-31
          - Effect: Allow # sam delete looks for a companion stack
            Action: cloudformation:DescribeStacks
            Resource: !Sub arn:${AWS::Partition}:cloudformation:${AWS::Region}:${AWS::AccountId}:stack/${Stack}-*/*
          - Effect: Allow
            Action:
              - s3:CreateBucket
              - s3:DeleteBucket # only an empty one, when a first deploy is rolled back
              - s3:GetBucket*
              - s3:Get*Configuration
              - s3:ListBucket
              - s3:PutBucketOwnershipControls
              - s3:PutBucketPublicAccessBlock
              - s3:PutBucketTagging
              - s3:PutEncryptionConfiguration
              - s3:PutLifecycleConfiguration
              - s3:TagResource
            Resource:
              - !Sub arn:${AWS::Partition}:s3:::${Stack}-bucket-*
              - !Sub arn:${AWS::Partition}:s3:::aws-sam-cli-managed-default-*
          - Effect: Allow # the bucket through which SAM uploads code
            Action: ["s3:DeleteObject", "s3:GetObject*", "s3:PutBucketPolicy", "s3:PutBucketVersioning", "s3:PutObject"]
            Resource: !Sub arn:${AWS::Partition}:s3:::aws-sam-cli-managed-default-*
          - Effect: Allow
            Action:
              - dynamodb:CreateTable
              - dynamodb:DeleteTable
              - dynamodb:Describe*
              - dynamodb:GetResourcePolicy
              - dynamodb:ListTagsOfResource
              - dynamodb:TagResource
              - dynamodb:UpdateTable
              - dynamodb:UpdateTimeToLive
            Resource: !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${Stack}-*
          - Effect: Allow
            Action: ["sqs:CreateQueue", "sqs:DeleteQueue", "sqs:GetQueue*", "sqs:ListQueueTags", "sqs:SetQueueAttributes", "sqs:TagQueue"]
            Resource: !Sub arn:${AWS::Partition}:sqs:${AWS::Region}:${AWS::AccountId}:${Stack}-*
          - Effect: Allow
            Action: ["sns:CreateTopic", "sns:DeleteTopic", "sns:Get*", "sns:List*", "sns:Set*Attributes", "sns:Subscribe", "sns:TagResource", "sns:Unsubscribe"]
            Resource: !Sub arn:${AWS::Partition}:sns:${AWS::Region}:${AWS::AccountId}:${Stack}-*
          - Effect: Allow
            Action:
              - lambda:*FunctionEventInvokeConfig
              - lambda:*FunctionUrlConfig
              - lambda:AddPermission
              - lambda:CreateFunction
              - lambda:DeleteFunction
              - lambda:DeleteLayerVersion
              - lambda:Get*
              - lambda:ListTags
              - lambda:PublishLayerVersion
              - lambda:RemovePermission
              - lambda:TagResource
              - lambda:UpdateFunctionCode
              - lambda:UpdateFunctionConfiguration
            Resource:
              - !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${Stack}-*
              - !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:layer:${Stack}-*
          - Effect: Allow
            Action: ["lambda:CreateEventSourceMapping", "lambda:DeleteEventSourceMapping", "lambda:UpdateEventSourceMapping"]
            Resource: "*"
            Condition:
              ArnLike:
                lambda:FunctionArn: !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${Stack}-*
          - Effect: Allow
            Action: ["lambda:ListTags", "lambda:TagResource"]
            Resource: !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:event-source-mapping:*
          - Effect: Allow # the tables for Athena, in a database that is named after the bucket
            Action:
              - glue:CreateDatabase
              - glue:CreateTable
              - glue:DeleteDatabase
              - glue:DeleteTable
              - glue:GetDatabase
              - glue:GetTable
              - glue:GetTags
              - glue:TagResource
              - glue:UpdateDatabase
              - glue:UpdateTable
            Resource:
              - !Sub arn:${AWS::Partition}:glue:${AWS::Region}:${AWS::AccountId}:catalog
              - !Sub arn:${AWS::Partition}:glue:${AWS::Region}:${AWS::AccountId}:database/${Stack}-bucket-*
              - !Sub arn:${AWS::Partition}:glue:${AWS::Region}:${AWS::AccountId}:table/${Stack}-bucket-*/*
              - !Sub arn:${AWS::Partition}:glue:${AWS::Region}:${AWS::AccountId}:userDefinedFunction/${Stack}-bucket-*/*
          - Effect: Allow
            Action: ["scheduler:CreateSchedule", "scheduler:DeleteSchedule", "scheduler:GetSchedule", "scheduler:UpdateSchedule"]
            Resource: !Sub arn:${AWS::Partition}:scheduler:${AWS::Region}:${AWS::AccountId}:schedule/default/${Stack}-*
          - Effect: Allow
            Action: ["logs:*MetricFilter*", "logs:CreateLogGroup", "logs:DeleteLogGroup", "logs:ListTagsForResource", "logs:PutRetentionPolicy", "logs:TagResource"]
            Resource: !Sub arn:${AWS::Partition}:logs:${AWS::Region}:${AWS::AccountId}:log-group:/buzz/${Stack}*
          - Effect: Allow
            Action: ["cloudwatch:DeleteAlarms", "cloudwatch:DescribeAlarms", "cloudwatch:ListTagsForResource", "cloudwatch:PutMetricAlarm", "cloudwatch:TagResource"]
            Resource: !Sub arn:${AWS::Partition}:cloudwatch:${AWS::Region}:${AWS::AccountId}:alarm:${Stack}-*
          - Effect: Allow
            Action:
              - iam:CreatePolicy*
              - iam:CreateRole
              - iam:DeletePolicy*
              - iam:DeleteRole
              - iam:DeleteRolePolicy
              - iam:DetachRolePolicy
              - iam:Get*
              - iam:List*
              - iam:PutRolePolicy
              - iam:TagRole
            Resource:
              - !Sub arn:${AWS::Partition}:iam::${AWS::AccountId}:role/${Stack}-*Role-*
              - !Sub arn:${AWS::Partition}:iam::${AWS::AccountId}:role/${Stack}-*Function*
              - !Sub arn:${AWS::Partition}:iam::${AWS::AccountId}:policy/${Stack}-CommonPolicy-*
          - Effect: Allow
            Action: iam:AttachRolePolicy
            Resource: !Sub arn:${AWS::Partition}:iam::${AWS::AccountId}:role/${Stack}-*
            Condition:
              ArnLike:
                iam:PolicyARN: !Sub arn:${AWS::Partition}:iam::${AWS::AccountId}:policy/${Stack}-CommonPolicy-*
          - Effect: Allow
            Action: iam:PassRole
            Resource: !Sub arn:${AWS::Partition}:iam::${AWS::AccountId}:role/${Stack}-*
            Condition:
              StringEquals:
                iam:PassedToService: [lambda.amazonaws.com, scheduler.amazonaws.com]
          - Effect: Allow # these cannot be limited by a name
            Action: ["cloudformation:GetTemplateSummary", "lambda:GetEventSourceMapping", "logs:DescribeLogGroups"]
            Resource: "*"

  OperatePolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: The buzz command with --stack.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: cloudformation:DescribeStacks
            Resource: !Sub arn:${AWS::Partition}:cloudformation:${AWS::Region}:${AWS::AccountId}:stack/${Stack}/*
          - Effect: Allow
            Action: ["s3:GetObject", "s3:ListBucket"]
            Resource: !Sub arn:${AWS::Partition}:s3:::${Stack}-bucket-*
          - Effect: Allow
            Action: ["s3:DeleteObject", "s3:PutObject"]
            Resource:
              - !Sub arn:${AWS::Partition}:s3:::${Stack}-bucket-*/config/*
              - !Sub arn:${AWS::Partition}:s3:::${Stack}-bucket-*/feedback/*
              - !Sub arn:${AWS::Partition}:s3:::${Stack}-bucket-*/kept-history/*
              - !Sub arn:${AWS::Partition}:s3:::${Stack}-bucket-*/rejected/*
              - !Sub arn:${AWS::Partition}:s3:::${Stack}-bucket-*/work/*
          - Effect: Allow # buzz forget rewrites all that holds items
            Action: ["s3:DeleteObject", "s3:PutObject"]
            Resource:
              - !Sub arn:${AWS::Partition}:s3:::${Stack}-bucket-*/aggregates/*
              - !Sub arn:${AWS::Partition}:s3:::${Stack}-bucket-*/alerts/*
              - !Sub arn:${AWS::Partition}:s3:::${Stack}-bucket-*/archive/*
              - !Sub arn:${AWS::Partition}:s3:::${Stack}-bucket-*/dashboard.html
              - !Sub arn:${AWS::Partition}:s3:::${Stack}-bucket-*/feeds/*
              - !Sub arn:${AWS::Partition}:s3:::${Stack}-bucket-*/forgotten/*
              - !Sub arn:${AWS::Partition}:s3:::${Stack}-bucket-*/inbox/*
              - !Sub arn:${AWS::Partition}:s3:::${Stack}-bucket-*/own/*
              - !Sub arn:${AWS::Partition}:s3:::${Stack}-bucket-*/reports/*
              - !Sub arn:${AWS::Partition}:s3:::${Stack}-bucket-*/sightings/*
              - !Sub arn:${AWS::Partition}:s3:::${Stack}-bucket-*/stories/*
          - Effect: Allow
            Action: ["dynamodb:BatchGetItem", "dynamodb:BatchWriteItem", "dynamodb:GetItem"]
            Resource: !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${Stack}-*
          - Effect: Allow # buzz notify test notes its invitations, and buzz forget takes leases
            Action: dynamodb:PutItem
            Resource: !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${Stack}-StateTable-*
          - Effect: Allow
            Action: ["sqs:ChangeMessageVisibility", "sqs:DeleteMessage*", "sqs:GetQueueAttributes", "sqs:ReceiveMessage", "sqs:SendMessage*"]
            Resource: !Sub arn:${AWS::Partition}:sqs:${AWS::Region}:${AWS::AccountId}:${Stack}-*
          - Effect: Allow
            Action: ["sns:ListSubscriptionsByTopic", "sns:Publish", "sns:Subscribe", "sns:Unsubscribe"]
            Resource: !Sub arn:${AWS::Partition}:sns:${AWS::Region}:${AWS::AccountId}:${Stack}-Topic-*
          - Effect: Allow
            Action: ["sns:ListSubscriptionsByTopic", "sns:Subscribe"]
            Resource: !Sub arn:${AWS::Partition}:sns:${AWS::Region}:${AWS::AccountId}:${Stack}-AlarmTopic-*
          - Effect: Allow
            Action: ses:SendRawEmail
            Resource: !Sub arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:*
            Condition:
              StringEquals:
                ses:FromAddress: !Ref SesSender
          - Effect: Allow
            Action: ["ssm:DeleteParameter", "ssm:GetParameter", "ssm:PutParameter"]
            Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/buzz/${Stack}/*
          - Effect: Allow
            Action: logs:FilterLogEvents
            Resource: !Sub arn:${AWS::Partition}:logs:${AWS::Region}:${AWS::AccountId}:log-group:/buzz/${Stack}*
          - Effect: Allow # buzz doctor reads the account's quotas, which have no name to limit them by
            Action: ["lambda:GetAccountSettings", "ses:GetSendQuota"]
            Resource: "*"

Outputs:
  DeployPolicy:
    Value: !Ref DeployPolicy
  OperatePolicy:
    Value: !Ref OperatePolicy
