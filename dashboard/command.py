"""`dashboard`: serves the views, or exports them."""

from pqrvbench.commands import default_database
from pqrvbench.dashboard import site
from pqrvbench.dashboard.views import VIEWS
from pqrvbench.errors import UserError
from pqrvbench.messages import note
from pqrvbench.options import Options


def dashboard(options: Options) -> int:
    if options.site and (options.host or options.port is not None):
        raise UserError("--export writes files and serves nothing; leave out --host and --port")
    default_database.prepare(options)
    if options.site:
        pages = site.export(options.db, VIEWS, options.site)
        note(f"Wrote {pages:,} pages. Publish the folder, or open")
        print((options.site / site.INDEX).absolute().as_uri())
    else:
        from pqrvbench.dashboard import server  # Dash is slow to load

        port = 8050 if options.port is None else options.port
        server.serve(options.db, VIEWS, options.host or "127.0.0.1", port)
    return 0
