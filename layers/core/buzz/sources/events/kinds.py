"""The kinds of event source by name. A kind's module is imported only when a source uses it."""

KINDS = {
    name: f"buzz.sources.events.{path}"
    for name, path in {
        "ical": "ical:Ical",
        "schema": "schema_org:SchemaOrg",
        "notices": "notices:Notices",
        "table": "table:Table",
        "cap": "cap:Cap",
        "nws": "cap:Nws",
        "nmc": "china_weather:Nmc",
        "weathercn": "china_weather:WeatherCn",
        "gdacs": "gdacs:Gdacs",
        "damai": "tickets:Damai",
        "ticketmaster": "tickets:Ticketmaster",
        "espn": "fixtures:Espn",
        "thesportsdb": "fixtures:TheSportsDb",
        "openfootball": "fixtures:OpenFootball",
        "open511": "roads:Open511",
        "wzdx": "roads:Wzdx",
        "holidaycn": "holidays:HolidayCn",
    }.items()
}
