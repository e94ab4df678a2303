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
