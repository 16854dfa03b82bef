import json
import os
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import pyarrow as pa
import pyogrio
import pytest
import shapely

from tagger.errors import FileError
from tagger.tables.isolated.gdal import DRIVERS

pytestmark = pytest.mark.slow

FIELDS = {"Straße": ["Gärtnerweg", "Am Försterhügel"], "code": ["007", None]}
ROWS = [["Gärtnerweg", "007"], ["Am Försterhügel", ""]]
# In UTM zone 32, whose middle is 9° east.
SHAPES = [shapely.Point(500_000, 0).wkb, None]
GML = """<c:FeatureCollection xmlns:c="urn:c" xmlns:gml="http://www.opengis.net/gml" {root}
  xmlns:xlink="http://www.w3.org/1999/xlink" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
  <gml:featureMember><c:Well><c:name>{name}</c:name>{more}<c:at>{shape}</c:at></c:Well></gml:featureMember>
</c:FeatureCollection>"""
POINT = '<gml:Point srsName="{}"><gml:pos>51 7</gml:pos></gml:Point>'


def gml(root="", name="Old", more="", shape=None):
    return GML.format(root=root, name=name, more=more, shape=shape or POINT.format("urn:ogc:def:crs:EPSG::4326"))


def write(path, shapes=SHAPES, crs="EPSG:32632", rows=2, **options):
    table = pa.table(FIELDS | {"shape": shapes})[:rows]
    pyogrio.write_arrow(table, path, geometry_name="shape", geometry_type="Point", crs=crs, **options)
    return path


@pytest.fixture
def shapefile(tmp_path):
    def parts(without=(), **options):
        files = write(tmp_path / "wells.shp", **options).parent.glob("wells.*")
        return {f"gis/{path.name.upper()}": path.read_bytes() for path in files if path.suffix not in without}

    return parts


@pytest.mark.parametrize("encoding", ["UTF-8", "cp1252", "cp850"])
@pytest.mark.parametrize("without", [(), (".cpg",)])
def test_a_zipped_shapefile(read, skipped, zipped, shapefile, encoding, without):
    content = zipped(shapefile(without, encoding=encoding))
    table = read(content)
    assert (table.name, table.headers) == ("gis/WELLS.SHP", [*FIELDS, None])
    assert table.rows == [[*ROWS[0], "POINT (9 0)"], [*ROWS[1], ""]]
    assert not skipped(content)


def test_a_shapefile_with_parts_missing(read, refusal, zipped, shapefile):
    assert read(zipped(shapefile([".prj"]))).rows[0][-1] == "POINT (500000 0)"
    assert read(zipped(shapefile([".shx"]))).rows == read(shapefile()["gis/WELLS.DBF"]).rows == ROWS
    assert "shapes of a shapefile" in str(refusal(shapefile()["gis/WELLS.SHP"]))


def test_a_layer_that_was_cut_off(refusal, zipped, shapefile):
    parts = shapefile()
    assert refusal(zipped(parts | {"gis/WELLS.SHP": parts["gis/WELLS.SHP"][:-9]})).kind == "damaged"
    assert refusal(gml()[:-25]).kind == "damaged"
    assert refusal('<gpx version="1.1">' + '<wpt lat="51" lon="7"/>' * 2000 + "<wpt").kind == "damaged"
    assert refusal(shapefile()["gis/WELLS.DBF"][:-30]).kind == "damaged"


def test_a_system_with_an_accent_in_its_name(read, zipped, shapefile):
    parts = shapefile()
    parts["gis/WELLS.PRJ"] = parts["gis/WELLS.PRJ"].replace(b"_Zone_", b"_R\xe9seau_")
    assert read(zipped(parts)).rows[0][-1] == "POINT (9 0)"


def test_degrees_that_claim_to_be_in_a_grid(read, zipped, shapefile):
    assert read(zipped(shapefile(shapes=[shapely.Point(7, 51).wkb] * 2))).rows[0][-1] == "POINT (7 51)"


def test_a_geopackage(read_all, refusal, skipped, tmp_path):
    for name, rows in (("none", 0), ("wells", 2), ("layer_styles", 2), ("pumps", 1)):
        content = write(tmp_path / "water.gpkg", layer=name, rows=rows).read_bytes()
    assert {table.name: len(table.rows) for table in read_all(content)} == {"wells": 2, "pumps": 1}
    assert skipped(content) == [("none", "empty")]
    assert refusal(content[:9000]).kind == "damaged"
    for limit in ({"sheets": 2}, {"columns": 1}, {"unpacked_bytes": 50}):
        assert refusal(content, **limit).kind == "too-large"


def test_gml_with_latitude_first_and_with_curves(read):
    assert read(gml(name="007")).rows == [["007", "POINT (7 51)"]]
    arc = (
        "<gml:Curve><gml:segments><gml:Arc><gml:posList>1 1 2 2 3 1</gml:posList></gml:Arc></gml:segments></gml:Curve>"
    )
    assert read(gml(shape=arc)).rows[0][-1].startswith(("POLYGON ((1 1, 3 1, 3 1.99", "POLYGON ((1 1, 3 1, 3 2,"))


def test_gpx(read):
    table = read('<gpx version="1.1"><wpt lat="51" lon="7"><ele>80</ele><name>Hut</name></wpt></gpx>')
    assert (table.name, table.headers, table.rows) == (
        "waypoints",
        ["ele", "name", None],
        [["80", "Hut", "POINT (7 51)"]],
    )


@pytest.mark.parametrize("listed", ["gdal._OTHERS", "'CSV'"], ids=["a known build", "a build with more"])
def test_gdal_has_no_other_driver(listed):
    code = f"from tagger.tables.isolated import gdal; gdal._OTHERS = {listed}"
    code += "; print(list(gdal.load_pyogrio().list_drivers()))"
    found = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert set(json.loads(found.replace("'", '"'))) == DRIVERS


@pytest.fixture(params=["file", "server"])
def bait(request, tmp_path):
    """An address that nothing may open: a pipe, which would keep its reader waiting, or a socket that counts calls."""
    if request.param == "file":
        os.mkfifo(path := tmp_path / "secret.xsd")
        yield str(path)
        return
    with socket.create_server(("127.0.0.1", 0)) as server:
        query = "SERVICE=WFS&amp;VERSION=1.1.0&amp;REQUEST=DescribeFeatureType&amp;TYPENAME=c:Well"
        yield f"http://127.0.0.1:{server.getsockname()[1]}/wfs?{query}"
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_no_reference_is_followed(read_all, zipped, shapefile, tmp_path, bait):
    virtual = bait if bait[0] == "/" else f"/vsicurl/{bait}"
    records = "<list><r><b>&e;</b><c>1</c></r><r><b>2</b><c>3</c></r></list>"
    entity = f'<!DOCTYPE list [<!ENTITY e SYSTEM "{bait}">]>'
    source = f"<OGRVRTDataSource><OGRVRTLayer name='a'><SrcDataSource>{virtual}</SrcDataSource>"
    source += "</OGRVRTLayer></OGRVRTDataSource>"
    link = {"type": "link", "properties": {"href": bait, "type": "proj4"}}
    grid = 'GEOGCS["a",DATUM["b",SPHEROID["c",6378137,298]],PRIMEM["d",0],UNIT["degree",0.0174532925199433],'
    grid += f'EXTENSION["PROJ4","+proj=longlat +ellps=GRS80 +nadgrids={bait}"]]'
    package = write(tmp_path / "linked.gpkg")
    with closing(sqlite3.connect(package)) as db:
        db.execute("pragma writable_schema = on")
        create = f"CREATE VIRTUAL TABLE far USING VirtualOGR('{virtual}')"
        db.execute("insert into sqlite_master values ('table', 'far', 'far', 0, ?)", [create])
        db.execute("insert into gpkg_contents (table_name, data_type) values ('far', 'attributes')")
        db.commit()
    files = [
        entity + records,
        entity + gml(name="&e;"),
        entity + "<kml><Placemark><name>&e;</name></Placemark></kml>",
        entity + '<gpx><wpt lat="1" lon="2"><name>&e;</name></wpt></gpx>',
        f'<!DOCTYPE list SYSTEM "{bait}">{records}',
        f'<list xmlns:i="http://www.w3.org/2001/XInclude"><r><i:include href="{bait}"/></r></list>',
        gml(root=f'xsi:schemaLocation="urn:c {bait}"'),
        gml(root=f'xmlns:wfs="http://www.opengis.net/wfs" xsi:schemaLocation="urn:c {bait}"').replace(
            "c:Feat", "wfs:Feat"
        ),
        gml(more=f'<c:near xlink:href="{bait}#a"/>'),
        gml(shape=POINT.format(bait)),
        f"<kml><NetworkLink><Link><href>{bait}</href></Link></NetworkLink></kml>",
        source,
        zipped(shapefile() | {"gis/WELLS.DBF": source}),
        zipped(shapefile(shapes=[shapely.Point(7, 51).wkb] * 2) | {"gis/WELLS.PRJ": grid}),
        json.dumps({"crs": link, "features": [{"properties": {"a": 1}, "geometry": {"coordinates": [1, 2]}}]}),
        package.read_bytes(),
    ]
    for content in files:
        try:
            read_all(content, seconds=10)
        except FileError as error:
            assert error.kind in ("entities", "damaged", "not-a-table", "map-service"), content


def test_no_entity_is_expanded(refusal):
    for body in ("<list><r><b>&e;</b><c>1</c></r><r><b>2</b><c>3</c></r></list>", gml(name="&e;")):
        assert refusal('<!DOCTYPE list [<!ENTITY e "grown">]>' + body).kind == "entities"
