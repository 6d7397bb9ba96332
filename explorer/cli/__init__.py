"""The command line."""

import typer

app = typer.Typer(add_completion=False)


@app.callback(invoke_without_command=True)
def explore(port: int = 0, browser: bool = True) -> None:
    from sociometer.explorer.desktop import launch

    launch(port, browser, lambda address: typer.echo(f"Sociometer is at {address} (Ctrl-C stops it)", err=True))


def main() -> None:
    app()
