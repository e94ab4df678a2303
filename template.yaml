Transform: AWS::Serverless-2016-10-31
