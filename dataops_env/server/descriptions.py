"""What the server says about itself, all read from the environments' own models and constants."""

from functools import lru_cache

from pydantic import BaseModel

from dataops_core import __version__
from dataops_core.catalog import Catalog
from dataops_core.schemas import Json


def tasks(catalog: Catalog) -> Json:
    older = [task.describe() for task in catalog.older_tasks]
    return {
        "tasks": [task.describe() for task in catalog.tasks],
        **({"older_tasks": older} if older else {}),
        "action_schema": schema(catalog)["action"],
    }


def grader(catalog: Catalog) -> Json:
    """The first environment's rules at the top, and any other's under its name."""
    first, *others = catalog.specs.values()
    return {**first.grading(), **{spec.name: spec.grading() for spec in others}}


def metadata(catalog: Catalog) -> Json:
    first, *others = specs = list(catalog.specs.values())
    return {
        "name": "dataops_env" if others else first.name,
        "description": " ".join(spec.description for spec in specs),
        "version": __version__,
    }


@lru_cache(maxsize=16)
def schema(catalog: Catalog) -> Json:
    specs = catalog.specs.values()
    models: dict[str, list[type[BaseModel]]] = {
        "action": [spec.action_model for spec in specs],
        "observation": [spec.observation_model for spec in specs],
        "state": [spec.state_model for spec in specs],
    }
    return {
        part: _merged(f"Dataops{part.title()}", [model.model_json_schema() for model in each])
        for part, each in models.items()
    }


def _merged(title: str, schemas: list[Json]) -> Json:
    """One flat object that admits each of these, since tools read `properties` and not `anyOf`."""
    if len(schemas) == 1:
        return schemas[0]
    variants: dict[str, list[Json]] = {}
    for each in schemas:
        for name, field in each["properties"].items():
            if field not in variants.setdefault(name, []):
                variants[name].append(field)
    definitions = {name: part for each in schemas for name, part in each.get("$defs", {}).items()}
    return {
        "title": title,
        "type": "object",
        "properties": {name: _either(fields) for name, fields in variants.items()},
        "required": [
            name for name in variants if all(name in each.get("required", ()) for each in schemas)
        ],
        **({"$defs": definitions} if definitions else {}),
    }


def _either(fields: list[Json]) -> Json:
    if all("enum" in field for field in fields):
        values = dict.fromkeys(value for field in fields for value in field["enum"])
        return {**fields[0], "enum": list(values)}
    return fields[0] if len(fields) == 1 else {"anyOf": fields}
