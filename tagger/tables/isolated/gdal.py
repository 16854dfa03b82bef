"""Loads GDAL with five drivers, and with every way of following a reference shut."""

import os
import sys
from types import ModuleType

DRIVERS = {"ESRI Shapefile", "GPKG", "GML", "GPX", "MEM"}
# GDAL can be told only which drivers to leave out, and only before it loads. These are the others in pyogrio's wheels.
_OTHERS = (
    "ADBC,AIVector,AVCBin,AVCE00,AmigoCloud,CSV,CSW,Carto,DGN,DXF,EDIGEO,EEDA,ESRIJSON,Elasticsearch,FlatGeobuf,GDALG,"
    "GPSBabel,GTFS,GeoJSON,GeoJSONSeq,GeoRSS,HTTP,Idrisi,JML,JSONFG,KML,LIBKML,LVBAG,MBTiles,MVT,MapInfo File,MapML,"
    "MiraMonVector,NGW,OAPIF,ODS,OGCAPI,OGR_GMT,OGR_PDS,OGR_VRT,OSM,OpenFileGDB,PCIDSK,PDF,PDS4,PGDUMP,PLSCENES,"
    "PMTiles,S57,SQLite,SXF,Selafin,TopoJSON,VDV,VFK,VICAR,WAsP,WFS,XLSX"
)
_SETTINGS = {
    "GDAL_DRIVER_PATH": "disable",
    "GDAL_DISABLE_READDIR_ON_OPEN": "TRUE",
    "GDAL_PAM_ENABLED": "NO",
    "CPL_VSIL_CURL_ALLOWED_FILENAME": "none",
    "PROJ_NETWORK": "OFF",
    "GML_DOWNLOAD_SCHEMA": "NO",
    "GML_DOWNLOAD_WFS_SCHEMA": "NO",
    "GML_USE_SCHEMA_IMPORT": "NO",
    "GML_SKIP_RESOLVE_ELEMS": "ALL",
    # The registry gives some namespaces a schema on the web.
    "GML_REGISTRY": os.devnull,
    # Codes keep their leading zeros.
    "GML_FIELDTYPES": "ALWAYS_STRING",
    "GML_SKIP_CORRUPTED_FEATURES": "YES",
    "OGR_SQLITE_STATIC_VIRTUAL_OGR": "NO",
    "OGR_GPKG_NUM_THREADS": "1",
    "SHAPE_RESTORE_SHX": "NO",
}


def load_pyogrio() -> ModuleType:
    """For the isolated process alone, which starts again if this build of GDAL has drivers that are not listed."""
    skipped = os.environ.get("AUTOTAG_GDAL_SKIP", _OTHERS)
    os.environ.update(_SETTINGS, GDAL_SKIP=skipped)
    import pyogrio

    if others := pyogrio.list_drivers().keys() - DRIVERS:
        if "AUTOTAG_GDAL_SKIP" in os.environ:
            raise ImportError(f"GDAL keeps the drivers {sorted(others)}")
        os.execve(sys.executable, sys.orig_argv, os.environ | {"AUTOTAG_GDAL_SKIP": ",".join([skipped, *others])})
    return pyogrio
