"""A `type: workflow` skill: its hooks, and the checks that need every other skill to have loaded."""

from pathlib import Path
from typing import Any

import structlog

from bot.sdk import Context, Preview, Result
from bot.skills.catalog import Catalog, Skill
from bot.skills.manifest import Manifest
from bot.tasks.checking import every_step, plan_of
from bot.tasks.definition import SkillStep, Workflow

log = structlog.get_logger()


def workflow_skill(workflow: Workflow, manifest: Manifest, folder: Path, notes: str) -> Skill:
    def preview(ctx: Context, **args: Any) -> Preview:
        card: Preview = ctx.connection("workflows").card(ctx, skill, args)
        return card

    def handle(ctx: Context, **args: Any) -> Result:
        started: Result = ctx.connection("workflows").start(ctx, skill, args)
        return started

    def dry_run(ctx: Context, **args: Any) -> Result:
        report: Result = ctx.connection("workflows").rehearse(ctx, skill.name, args)
        return report

    if manifest.cache or manifest.output:
        raise ValueError("a workflow only starts a task, so it has no cache or output")
    manifest.idempotent = True  # the task starts in the transaction that ends the action
    skill = Skill(manifest, folder, notes, handle, preview, dry_run=dry_run, workflow=workflow)
    return skill


def drop_faulty_workflows(catalog: Catalog) -> None:
    for skill in [skill for versions in catalog.versions.values() for skill in versions if skill.workflow]:
        try:
            plan_of(skill, catalog.skills)
        except ValueError as error:
            catalog.drop(skill, str(error))
            log.error("skill not loaded", path=str(skill.folder), error=str(error))


def switch_off_stranded_workflows(catalog: Catalog) -> None:
    """Those with a step that cannot run and cannot be skipped."""
    for skill in (skill for skill in catalog.skills.values() if skill.workflow):
        try:
            steps = every_step(plan_of(skill, catalog.skills))
        except ValueError as error:  # configuration chose another version of a skill that it calls
            catalog.unable.setdefault(skill.name, str(error))
            continue
        for step in steps:
            if isinstance(step, SkillStep) and step.skill in catalog.unable and step.on_failure != "skip":
                catalog.unable.setdefault(
                    skill.name, f"step {step.id}: {step.skill} is off: {catalog.unable[step.skill]}"
                )
