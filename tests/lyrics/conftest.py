import json

import pytest

VERSES = [
    "The ferry leaves at break of day\nWith lanterns on the rail\nThe gulls are crying in the bay\nTo chase a paper sail",
    "So sing it low, and sing it slow\nUntil the morning comes\nWe left our boots in last year's snow\nAmong the drums",
    "My brother keeps a copper bell\nBeneath his winter coat\nAnd no one living there can tell\nWho built the boat",
]


@pytest.fixture
def song():
    return "\n\n".join(VERSES)


@pytest.fixture
def lrclib(serve, monkeypatch):
    """A stand-in for LRCLIB with these uploads."""

    def start(*uploads):
        usual = {"trackName": "Paper Sail", "artistName": "The Tin Herons", "albumName": "Harbour", "duration": 200}
        records = [usual | {"id": number, "instrumental": False} | upload for number, upload in enumerate(uploads)]
        missing = {"statusCode": 404, "name": "TrackNotFound", "message": "none"}

        def get(visit):
            fitting = (record for record in records if abs(record["duration"] - float(visit.params["duration"])) <= 2)
            return next(fitting, (404, missing))

        server = serve({"/api/search": json.dumps(records[:20]), "/api/get": get})
        monkeypatch.setenv("GLEANERY_LRCLIB_URL", server.url)
        return server

    return start
