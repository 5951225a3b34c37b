from django.urls import path

from errorkb.team.views import advice, home, packages, records

app_name = "team"

urlpatterns = [
    path("", home.home, name="home"),
    path("scans/", packages.scan, name="scan"),
    path("scans/<int:pk>/cancel/", packages.cancel, name="cancel"),
    path("uploads/", packages.upload, name="upload"),
    path("releases/<int:pk>/pin/", packages.pin, name="pin"),
    path("releases/<int:pk>/remove/", packages.remove, name="remove"),
    path("records/new/", records.edit, name="new"),
    path("records/propose/", records.propose, name="propose"),
    path("records/<slug:uid>/", records.edit, name="record"),
    path("records/<slug:uid>/delete/", records.delete, name="delete"),
    path("advice/<slug:uid>/", advice.edit, name="advice"),
    path("advice/<slug:uid>/history/", advice.history, name="history"),
    path("advice/<slug:uid>/restore/", advice.restore, name="restore"),
    path("advice/<slug:uid>/mute/", advice.mute, name="mute"),
]
