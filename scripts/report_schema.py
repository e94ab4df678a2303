"""Rewrites docs/report.schema.json from the report's classes."""

import json
from pathlib import Path

from buzz.render.report_json import report_schema

if __name__ == "__main__":
    path = Path(__file__).parents[1] / "docs" / "report.schema.json"
    path.write_text(json.dumps(report_schema(), indent=1) + "\n", "utf-8")
