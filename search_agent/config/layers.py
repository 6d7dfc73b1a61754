"""Where settings come from: a flag, then the environment, then `.env`, then the user's config file."""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from difflib import get_close_matches
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeVar

import platformdirs
from pydantic import AliasChoices, BaseModel, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, EnvSettingsSource, PydanticBaseSettingsSource, SettingsConfigDict

from search_agent.config.files import Layer, read_config_file, read_env_file
from search_agent.ports.errors import InvalidInput

_ENV_FILES = (Path(".env"), Path("config/.env"))
_LAYERS = "_layers"
_MISSPELT = 0.8
_NEAR_MISS = 0.88


class SettingsGroup(BaseSettings):
    """The base of every group of settings, a plugin's too. A field `some_key` is the setting `SOME_KEY`."""

    model_config = SettingsConfigDict(
        frozen=True,
        extra="ignore",
        env_nested_delimiter="_",
        env_nested_max_split=1,
        enable_decoding=False,
        populate_by_name=True,
        allow_inf_nan=False,
    )

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        """Every layer is read as an environment is, so a setting has the same name in all of them."""
        sources = [init_settings]
        for values in filter(None, getattr(init_settings, "init_kwargs", {}).get(_LAYERS, ())):
            sources.append(source := EnvSettingsSource(settings_cls))
            source.env_vars = values
        return tuple(sources)


Group = TypeVar("Group", bound=SettingsGroup)


class _Home(SettingsGroup):
    search_agent_home: Path | None = None

    @field_validator("search_agent_home")
    @classmethod
    def _expanded(cls, home: Path | None) -> Path | None:
        try:
            return home and home.expanduser()
        except RuntimeError:
            raise ValueError("its ~ names no user's folder") from None


class SettingsLayers:
    """Reads the environment and the files as it is made. `overrides` stand above every other layer.

    The settings named in `unset` have their defaults, whatever a layer says.
    """

    def __init__(self, overrides: Mapping[str, Any], unset: Collection[str] = ()) -> None:
        self._unset = frozenset(unset)
        given = {name.lower(): value for name, value in overrides.items() if value is not None}
        self._given = Layer("", given)
        self._shared = [Layer("", dict(os.environ)), *map(read_env_file, _ENV_FILES)]
        self._layers = [self._given, *self._shared]
        self._groups: dict[type[SettingsGroup], Any] = {}
        home = self.read(_Home).search_agent_home
        self.config_file = (home or platformdirs.user_config_path("search-agent")) / "config.toml"
        self._config = read_config_file(self.config_file)
        self._layers.append(self._config)

    def with_overrides(self, overrides: Mapping[str, Any]) -> "SettingsLayers":
        """None leaves a setting as it is, and "" unsets it."""
        given = {name: value for name, value in overrides.items() if value is not None}
        unset = (self._unset - given.keys()) | {name for name, value in given.items() if value == ""}
        return SettingsLayers({**self._given.values, **given}, unset)

    def read(self, group: type[Group]) -> Group:
        if group not in self._groups:
            found = (_values_for(group, layer).items() for layer in self._layers)
            values = [{name: value for name, value in pairs if name not in self._unset} for pairs in found]
            try:
                self._groups[group] = group(**{_LAYERS: values})  # type: ignore[arg-type]
            except ValidationError as error:
                raise InvalidInput(self._complaint(group, error, values)) from None
        settings: Group = self._groups[group]
        return settings

    def has_any_of(self, group: type[SettingsGroup]) -> bool:
        names = _names(group)
        return any(
            name in names and value for layer in self._layers for name, value in _flat(layer.values, names)
        )

    @property
    def files(self) -> list[str]:
        return [layer.file for layer in self._layers if layer.file and layer.values]

    @property
    def secrets(self) -> list[str]:
        """The values of the `SecretStr` settings that have been read, and of any other `…_API_KEY`."""
        values = (value for settings in self._groups.values() for _, value in settings)
        read = [value.get_secret_value() for value in values if isinstance(value, SecretStr)]
        return list(dict.fromkeys([*read, *self._keys]))

    @cached_property
    def _keys(self) -> list[str]:
        named = (pair for layer in self._layers for pair in _flat(layer.values, ()))
        return [value for name, value in named if name.endswith("_api_key") and isinstance(value, str)]

    def check_names(self) -> list[str]:
        """Refuse a misspelt name, and return a warning for each other one that no loaded group has.

        Other programs use the environment and `.env` too, so there only a very near miss is worth a warning.
        """
        known = frozenset(name for group in _descendants(SettingsGroup) for name in _names(group))
        # GRADER_LLM_MODEL and its like belong to parts that load only when they are used.
        of_a_role = tuple(f"_{name}" for name in known if name.startswith("llm_"))
        warnings = []
        for layer in (self._given, self._config):
            for name, _ in _flat(layer.values, known):
                if name in known or name.endswith(of_a_role):
                    continue
                if hint := _suggestion(name, known):
                    raise InvalidInput(f"{layer.place_of(name)} is not a setting.{hint}")
                warnings.append(f"{layer.place_of(name)} is not a setting, and is ignored.")
        for layer in self._shared:
            for name in sorted({name.lower() for name in layer.values} - known):
                if not name.endswith(of_a_role) and (hint := _suggestion(name, known, _NEAR_MISS)):
                    warnings.append(f"{layer.place_of(name)} is not a setting.{hint}")
        return warnings

    def _complaint(self, group: type[Group], error: ValidationError, values: list[dict[str, Any]]) -> str:
        """Names the setting and never repeats its value, which may be a key."""
        problem = error.errors(include_input=False)[0]
        path = "_".join(map(str, problem["loc"]))
        places = (
            layer.place_of(name)
            for layer, held in zip(self._layers, values, strict=True)
            for name in held
            if f"{path}_".startswith(f"{name}_")
        )
        place = next(places, path.upper() or "A setting")
        if problem["type"] == "missing":
            missing = [
                "_".join(map(str, one["loc"])).upper() for one in error.errors() if one["type"] == "missing"
            ]
            verb = "is" if len(missing) == 1 else "are"
            return f"{' and '.join(missing)} {verb} not set, in the environment or in .env."
        if problem["type"] == "extra_forbidden":
            return f"{place} is not a setting.{_suggestion(path, frozenset(_names(group)))}"
        reason = re.sub(r"^Value error, |, unable to .*", "", problem["msg"])
        return f"{place} is wrong: {re.sub('^Input ', 'it ', reason)}."


def _values_for(group: type[SettingsGroup], layer: Layer) -> dict[str, Any]:
    names = _names(group)
    layer.check_lines(names)
    # All that starts with TUNING_ is ours, so a wrong name there is an error in any layer.
    sections = tuple(f"{name}_" for name in _sections(group))
    return {
        name: value
        for name, value in _flat(layer.values, names)
        if (name in names or name.startswith(sections)) and value not in ("", None)
    }


def _flat(values: Mapping[str, Any], names: Collection[str], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """`LLM_MODEL`, `llm-model`, and `model` in a table `[llm]` are all `llm_model`."""
    for key, value in values.items():
        name = prefix + key.lower().replace("-", "_")
        if name not in names and isinstance(value, Mapping | BaseModel):
            yield from _flat(dict(value), names, f"{name}_")
        else:
            yield name, value.strip() if isinstance(value, str) else value


def setting_names(group: type[SettingsGroup]) -> list[str]:
    return sorted(name.upper() for name in _names(group))


def _names(model: type[BaseModel]) -> set[str]:
    sections = _sections(model)
    names = {f"{name}_{inner}" for name, section in sections.items() for inner in section.model_fields}
    for name, field in model.model_fields.items():
        alias = field.validation_alias
        spellings = [name, *(alias.choices if isinstance(alias, AliasChoices) else [alias])]
        names.update(spelling.lower() for spelling in spellings if isinstance(spelling, str))
    return names - sections.keys()


def _sections(model: type[BaseModel]) -> dict[str, type[BaseModel]]:
    kinds = {name: field.annotation for name, field in model.model_fields.items()}
    return {
        name: kind for name, kind in kinds.items() if isinstance(kind, type) and issubclass(kind, BaseModel)
    }


def _descendants(group: type[SettingsGroup]) -> Iterator[type[SettingsGroup]]:
    for child in group.__subclasses__():
        yield child
        yield from _descendants(child)


@lru_cache(maxsize=1024)
def _suggestion(name: str, known: frozenset[str], likeness: float = _MISSPELT) -> str:
    if name.startswith("profile_") and "profiles" in known and likeness == _MISSPELT:
        return " A profile is a table named [profiles.NAME], with an s."
    slips = [other for other in (f"{name}_name", name.removesuffix("_name")) if other in known]
    close = slips or get_close_matches(name, sorted(known), 1, likeness)
    return f" Did you mean {close[0].upper()}?" if close else ""
