"""python -m scripts.stack demo|stop|python RELEASE"""

import click

from scripts.stack.demo import run_demo
from scripts.stack.programs import install_python
from scripts.stack.services import Services


@click.group()
def main() -> None:
    pass


@main.command()
def demo() -> None:
    """Start a portal, harvest the example city into it and tag it."""
    run_demo()


@main.command()
@click.argument("release")
def python(release: str) -> None:
    """Install this release of Python, and print its path."""
    click.echo(install_python(release))


@main.command()
def stop() -> None:
    """Stop everything that was started from this checkout."""
    for services in Services.of_checkout():
        services.stop()


main()
