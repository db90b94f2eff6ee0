"""Every export format, at an address that always gives the present lexicon."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse

from lexbuild.errors import LexbuildError
from lexbuild.model.typed_text import one_of
from lexbuild.store.builds import require_published
from lexbuild.store.overview import list_releases
from lexbuild.web.export_cache import DOWNLOADS, export_file, profiles, suffix_of
from lexbuild.web.pages.common import reading
from lexbuild.web.rendering import render
from lexbuild.web.site import Here, in_turn

router = APIRouter()


@router.get("/download")
def downloads(request: Request, profile: str = "", release: str = "") -> Response:
    with reading(request) as connection:
        releases = [release.name for release in reversed(list_releases(connection))]
    if release and release not in releases:
        raise LexbuildError(f"There is no release named {release!r}.")
    if profile:
        one_of(profile, profiles(), "The profile")
    formats = {format: suffix_of(format) for format in DOWNLOADS}
    return render(request, "download.html", formats=formats, profiles=profiles(), releases=releases)


@router.get("/download/{format}", dependencies=[in_turn("export")])
def download(
    request: Request, site: Here, format: str, profile: str = "", release: str = ""
) -> Response:
    # Refuse at once if there is no such release, or nothing to export.
    with site.lexicon.database.snapshot(release or None) as connection:
        require_published(connection)
    file = export_file(site.lexicon, format, profile, release)
    name = "-".join(part for part in ("lexicon", release, profile) if part)
    return FileResponse(file, filename=f"{name}.{suffix_of(format)}")
