# Your corrections to the event radar. `buzz events list` shows event ids, and `buzz events show ID` an
# event's listing ids. They take effect within an hour of `buzz config push`.

# Events or listings that are one event:
# merge:
#   - [e3f1c2a9b, e81d0c55a]

# Listings that must not share an event:
# separate:
#   - ["165004", "165005"]

# What you know better than the estimate, by event or listing id:
# attendance:
#   e3f1c2a9b: 45000

# The share of the crowd that comes from out of town, by event or listing id:
# out_of_town:
#   e3f1c2a9b: 60%

# Big recurring events, by name and for every edition: a bundled one to correct, or one of your own.
# big_events:
#   - {name: 广交会, attendance: 600000}
#   - {name: 风筝周, also: [Kite Week], city: 潍坊, attendance: 80000, days: 5, out_of_town: 40%}

# How large a crowd a performer draws in one night: a bundled one to correct, or one of your own.
# performers:
#   - {name: 周杰伦, attendance: 60000}
#   - {name: 风筝乐队, also: [The Kites], attendance: 8000, out_of_town: 30%}
