import argparse
import dataclasses
import sys

import yaml

from kiln.config import FiringConfig
from kiln.tuning import tune


def degrees(text):
    return int(text[:-1]) * 1000 if text.endswith("k") else int(text)


def add_flags(parser):
    for field in dataclasses.fields(FiringConfig):
        flag = "--" + field.name.replace("_", "-")
        if field.type is bool:
            parser.add_argument(flag, action=argparse.BooleanOptionalAction, default=field.default)
        elif field.name == "heat":
            parser.add_argument(flag, type=degrees, default=field.default)
        else:
            parser.add_argument(flag, type=type(field.default), default=field.default)
    parser.add_argument("--config", help="Read more flags from a YAML file.")
    parser.add_argument("--clay", choices=["stoneware", "porcelain"], default="stoneware")


def with_config(words):
    if "--config" not in words:
        return words
    with open(words[words.index("--config") + 1]) as file:
        config = yaml.safe_load(file)
    return words + [f"--{name}={value}" for name, value in config.items()]


def main():
    parser = argparse.ArgumentParser()
    commands = parser.add_subparsers(dest="command")
    add_flags(commands.add_parser("fire"))
    commands.add_parser("cool").add_argument("--minutes", type=int, default=5)
    args = parser.parse_args(with_config(sys.argv[1:]))
    if args.command == "fire":
        names = [field.name for field in dataclasses.fields(FiringConfig)]
        config = FiringConfig(**{name: getattr(args, name) for name in names})
        tune(config)
        config.check()
