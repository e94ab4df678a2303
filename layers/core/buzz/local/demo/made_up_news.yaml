# Generated sample data for `buzz demo`. Every outlet, firm, product, person and event in it is made up.

sources:
  zh:
    media: [样例日报, 样例科技, 样例财经, 样例快讯]
    community: [样例论坛, 样例广场]
  en:
    media: [Sample Times, Sample Tech, Sample Wire, Sample Business]
    community: [Sample Forum, Sample Social]

# An everyday headline is the next word from each of its lists. Their lengths differ, so that pairs seldom repeat.
everyday:
  zh:
    media:
      - [图书馆, 博物馆, 体育馆, 植物园, 科技馆, 美术馆, 高铁站, 老城区, 开发区, 大学城, 菜市场, 少年宫, 湿地公园, 文化馆,
         动物园, 养老院, 幼儿园, 卫生院, 商业街, 客运站, 音乐厅, 工业园, 步行街, 档案馆, 天文台, 游泳馆, 农科院, 出版社]
      - [新增, 试行, 推出, 调整, 启用, 扩大, 恢复, 征集, 公示, 升级, 筹备, 完善, 引进]
      - [夜间讲座, 预约系统, 志愿服务, 无障碍通道, 亲子课程, 屋顶光伏, 停车收费, 垃圾分类, 消防演练, 摄影展览, 便民食堂,
         招聘计划, 绿化方案, 导览地图, 年度预算, 安全培训, 节水设备, 周末市集, 合唱比赛, 实习岗位, 自助终端, 健康体检, 公益诊疗]
    community:
      - [下班路上, 周末在家, 搬家以后, 出差回来, 午休时间, 考研期间, 退休以后, 带娃之余, 旅行途中, 毕业三年, 睡前, 雨天, 假期]
      - [想学, 迷上了, 试了试, 终于放弃, 重新捡起, 求推荐, 聊一聊, 记录一下, 入门]
      - [手冲咖啡, 羽毛球, 毛笔字, 阳台种菜, 胶片相机, 科幻小说, 红烧肉, 机械键盘, 尤克里里, 日语口语, 露营装备, 围棋,
         多肉植物, 记账软件, 长跑, 烘焙, 钓鱼, 瑜伽, 木工, 水彩画, 桌游, 自行车, 养猫, 拼图, 纪录片]
  en:
    media:
      - [Library, Museum, Council, University, Hospital, Orchestra, Airport, Zoo, Theatre, Brewery, Observatory, Aquarium,
         Bakery, Gallery, Stadium, Nursery, Cinema, Vineyard, Shipyard, Publisher, Charity, Laboratory, Hotel, Dairy]
      - [adds, trials, reviews, expands, restores, drafts, weighs, revises, funds, postpones, approves, outlines, shelves]
      - [evening lectures, booking rules, volunteer scheme, wheelchair ramps, rooftop panels, parking fees, recycling bins,
         fire drills, photo exhibition, staff canteen, hiring targets, tree planting, visitor maps, annual budget,
         safety training, weekend market, choir contest, apprentice places, ticket kiosks, health checks, night buses, gift shop, water meters]
    community:
      - [Starting, Tried, Quitting, Loving, Learning, Revisiting, Teaching, Filming, Practising, Discovering, Missing,
         Enjoying, Exploring]
      - [espresso, badminton, calligraphy, gardening, astronomy, sourdough, woodwork, ukulele, camping, chess, knitting,
         kayaking, pottery, birdwatching, origami, cycling, juggling, watercolour, climbing, beekeeping, archery, sailing]

# `minutes` are before the end of the demo: a story's posts are spread from the first to the second.
# `pace` above 1 crowds them at the start, and below 1 at the end.
stories:
  - language: zh # media and community together, still rising, about two things
    minutes: [150, 5]
    pace: 0.6
    posts:
      - media: 星澜手机正式发布，主打两天续航
      - media: 星澜手机售价公布：3999元起，比上一代贵五百
      - community: 星澜手机发布会看完了，续航数据有点夸张
      - media: 星澜手机发布：七千毫安电池，续航成最大卖点
      - community: 星澜手机这个售价劝退了，等降价再说
      - community: 借到星澜手机，电池续航真能撑两天吗
      - media: 星澜手机为何涨价？高管回应售价争议
      - community: 星澜手机涨价五百，售价快赶上旗舰了
      - media: 实测星澜手机续航：连续亮屏十四小时，电池还剩两成
      - community: 冲着续航订了星澜手机，电池大就是安心
      - community: 星澜手机售价出来以后，群里都在吐槽涨价
      - media: 星澜手机发布一小时预订破十万，涨价未挡住买家
      - community: 星澜手机电池这么大，续航好但会不会太重
      - media: 分析师：星澜手机售价偏高，涨价源于芯片成本
      - community: 学生党看星澜手机售价，涨价之后买不起
      - community: 跑外勤的来说一句，星澜手机的续航和电池正合适
      - media: 星澜手机发布带动电池供应商股价走高
      - community: 星澜手机发布了，老用户换不换

  - language: en # media and community together, past its first rush
    minutes: [200, 20]
    pace: 1
    posts:
      - community: Is Nimbora cloud down for anyone else? Our dashboards show an outage
      - community: Nimbora outage has taken our checkout offline
      - media: Nimbora cloud outage knocks banks and airlines offline
      - community: Third hour on call thanks to the Nimbora cloud outage
      - media: Nimbora confirms outage across its eastern cloud region
      - media: Flights delayed as Nimbora outage hits airlines
      - community: Nimbora status page still green during the outage
      - media: Expired certificate blamed for Nimbora cloud outage
      - community: The Nimbora outage was one expired certificate, seriously?
      - media: Nimbora outage leaves banks unable to take card payments
      - community: We failed over during the Nimbora cloud outage and it worked
      - media: Nimbora chief apologises for outage and promises credits
      - community: How do you monitor certificate expiry? Asking after the Nimbora outage
      - media: Regulators ask Nimbora to explain cloud outage

  - language: zh # only users talk of it: a lead that no outlet has yet
    minutes: [100, 5]
    pace: 0.8
    posts:
      - community: 青柚记账更新以后一打开就闪退，有人一样吗
      - community: 青柚记账闪退，三年的账本不会没了吧
      - community: 安卓和平板都试了，青柚记账新版本必闪退
      - community: 别升级青柚记账！导出账本的时候直接闪退
      - community: 青柚记账客服说闪退问题正在排查，让我先别卸载
      - community: 月底对账碰上青柚记账闪退，急死人
      - community: 退回旧版本可以解决青柚记账闪退，亲测有效
      - community: 青柚记账又闪退，刚续的会员能退款吗
      - community: 关掉云同步以后青柚记账好像不闪退了
      - community: 我妈也来问青柚记账为什么闪退

  - language: en # one press release, carried word for word, that no one discusses
    minutes: [130, 40]
    pace: 1
    content: >-
      Veltrix Robotics today announced the Veltrix Porter, a warehouse robot that lifts ninety kilograms and works a full
      shift on one charge. The company says that the robot sets a new standard for logistics, and ships in the spring.
    posts:
      - media: Veltrix Robotics unveils Porter warehouse robot
      - media: Veltrix Robotics unveils Porter warehouse robot
      - media: Veltrix Robotics Unveils Porter Warehouse Robot
      - media: Veltrix Robotics unveils Porter warehouse robot

  - language: zh # many accounts, one script
    minutes: [70, 25]
    pace: 1
    posts:
      - community: 海藻面膜真的绝了，七天白一个度，姐妹们快冲
      - community: 海藻面膜真的绝了！七天白一个度，姐妹们快冲呀
      - community: 亲测海藻面膜绝了，七天白一个度，姐妹们快冲
      - community: 海藻面膜绝了，七天白一个度，姐妹们快冲，回购
      - community: 安利海藻面膜，真的绝了，七天白一个度，姐妹们快冲
      - community: 海藻面膜真的绝了，七天白一个度，姐妹们快冲，包邮
      - community: 天哪海藻面膜真的绝了，七天白一个度，姐妹们快冲
      - community: 海藻面膜真的绝了，七天白一个度，姐妹们快冲，划算
      - community: 海藻面膜太绝了，七天白一个度，姐妹们快冲

  - language: zh # last night's story, fading
    minutes: [780, 240]
    pace: 2.5
    posts:
      - media: 台风青鸾登陆临澜市，中心风力十三级
      - community: 台风青鸾来了，临澜的窗户一直在响
      - media: 台风青鸾来袭，临澜市中小学停课一天
      - media: 受台风青鸾影响，临澜机场取消航班两百架次
      - community: 临澜海边这片停电了，台风青鸾太猛
      - media: 临澜市转移三万居民躲避台风青鸾
      - community: 台风青鸾把临澜老街的大榕树吹倒了
      - media: 台风青鸾致临澜多处积水，抢修连夜进行
      - community: 被台风青鸾困在临澜机场，航班全取消
      - media: 台风青鸾减弱，临澜市解除红色预警
      - media: 台风青鸾过境后临澜供电基本恢复

  - language: en # reported in each outlet's own words, with no echo
    minutes: [480, 90]
    pace: 1
    posts:
      - media: Aldrenia central bank cuts interest rates by half a point
      - media: Surprise rate cut in Aldrenia as central bank fears slowdown
      - media: Aldrenia shares rally after central bank rate cut
      - media: What the Aldrenia rate cut means for mortgages
      - media: Central bank governor defends Aldrenia interest rate cut
      - media: Aldrenia currency slides on interest rate cut
      - media: Economists split over Aldrenia central bank rate cut

  - language: zh # a slow burn over two days
    minutes: [2400, 30]
    pace: 0.7
    posts:
      - media: 望川地铁票价拟调整，起步价或涨至三元
      - community: 望川地铁票价要涨，通勤一个月多花多少
      - media: 望川地铁票价听证会下月举行，两套方案公开
      - community: 望川地铁票价方案二对住得远的人太不友好
      - media: 望川地铁去年亏损十二亿，票价十年未动
      - community: 报名了望川地铁票价听证会，大家有什么意见
      - media: 望川地铁票价调整引热议，专家建议推出月票
      - community: 望川地铁票价涨可以，先把末班车延长
      - community: 算了一下望川地铁新票价，还是骑车划算
      - media: 望川地铁回应票价争议：学生和老人优惠不变
      - community: 望川地铁票价听证会的代表是怎么选的
      - media: 望川地铁票价征求意见过半，收到留言两万条

  - language: en # at its height: as busy now as it has been for hours
    minutes: [420, 15]
    pace: 1
    posts:
      - community: Comet Halvora is visible without a telescope tonight
      - media: Comet Halvora brightens far beyond forecasts
      - community: My first photo of comet Halvora, taken from the roof
      - media: Where and when to see comet Halvora
      - community: The tail of comet Halvora is enormous through binoculars
      - media: Astronomers say comet Halvora will not return for 9,000 years
      - community: Clouds all night, missed comet Halvora again
      - media: Crowds fill hilltops to watch comet Halvora
      - community: Woke the kids to see comet Halvora and it was worth it
      - media: Comet Halvora sheds a fragment as it nears the sun
