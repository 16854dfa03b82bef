"""python -m scripts.stack demo|stop"""

import click

from scripts.stack.demo import run_demo
from scripts.stack.services import Services


@click.group()
def main() -> None:
    pass


@main.command()
def demo() -> None:
    """Start a portal, harvest the example city into it and tag it."""
    run_demo()


@main.command()
def stop() -> None:
    """Stop everything that was started from this checkout."""
    for services in Services.of_checkout():
        services.stop()


main()
