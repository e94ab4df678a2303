# 你对活动雷达的人工修正。`buzz events list` 显示活动编号，`buzz events show 编号` 显示其中各条信息的编号。
# 执行 `buzz config push` 后一小时内生效。

# 其实是同一个活动的：
# merge:
#   - [e3f1c2a9b, e81d0c55a]

# 不应并入同一个活动的：
# separate:
#   - ["165004", "165005"]

# 你比估算更清楚的人数，按活动或信息的编号填写：
# attendance:
#   e3f1c2a9b: 45000

# 某位艺人每场的观众人数，可修正内置的，也可添加自己的：
# performers:
#   - {name: 周杰伦, attendance: 6万}
#   - {name: 风筝乐队, also: [The Kites], attendance: 8000, out_of_town: 30%}
