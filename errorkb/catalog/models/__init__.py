from errorkb.catalog.models.advice import Advice, AdviceRevision, Mute
from errorkb.catalog.models.counts import FindingCount
from errorkb.catalog.models.deployments import Deployment
from errorkb.catalog.models.jobs import ScanJob
from errorkb.catalog.models.launch import SettingRecord, Startup
from errorkb.catalog.models.projects import Project, Release
from errorkb.catalog.models.records import Alias, ErrorRecord, Excerpt, SearchWord, Site
from errorkb.catalog.models.state import CatalogState

__all__ = [
    "Advice",
    "AdviceRevision",
    "Alias",
    "CatalogState",
    "Deployment",
    "ErrorRecord",
    "Excerpt",
    "FindingCount",
    "Mute",
    "Project",
    "Release",
    "ScanJob",
    "SearchWord",
    "SettingRecord",
    "Site",
    "Startup",
]
