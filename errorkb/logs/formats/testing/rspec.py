"""RSpec and Minitest."""

from errorkb.logs.events import ReportKind
from errorkb.logs.formats.frames import frame_of
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.formats.trace_format import PLACE
from errorkb.logs.jobs.cursor import Cursor, fit, up_to

FORMAT = ToolFormat("rspec")


# `     Failure/Error: expect(total).to eq(1)`, under `  1) Shop adds up`
@FORMAT.on("Failure/Error:", "Failure/Error:")
def _example_fails(at: Cursor, found: Found) -> None:
    title = at.nearest_before(r"\d++\) (?P<test>.+)", 3)
    lines = at.after(only=r"$|(?<=\s)\S", until=r"\d++\) ", limit=200)
    places = [place for line in lines if (place := fit(f"# {PLACE}", line))]
    said = up_to("# ", lines)
    frames = [frame_of(place) for place in reversed(places)]
    at.report(ReportKind.TEST, said, lines, frames=frames, test=title["test"] if title else "")


# `  1) Failure:`, then `ShopTest#test_total [test/shop_test.rb:8]:` and the message
@FORMAT.on(r"#test_", rf"(?P<test>[\w:]++#test_.*?)(?: \[{PLACE}\])?:$")
def _test_fails(at: Cursor, found: Found) -> None:
    title, lines = (
        at.before(1, only=r"(?:\d++\) )?(?:Failure|Error):$"),
        at.after(until="$", limit=200),
    )
    if title:
        frames = [frame_of(found)] if found["path"] else []
        said = up_to(r"\S+:\d++:in ", lines)
        at.report(ReportKind.TEST, said, [*title, *lines], frames=frames, test=found["test"])
