"""The dashboard's routes: what a browser shows. One module for each section, each with a `router`."""

from buzz.api.pages import brands, briefing, events, feedback, front, reviews, search

ROUTERS = (front.router, briefing.router, search.router, brands.router, reviews.router, events.router, feedback.router)
