from setuptools import find_namespace_packages, setup

setup(
    packages=[
        *find_namespace_packages(include=["tagger*", "ckanext.autotag*"], exclude=["*__pycache__"]),
        "tagger.graphs",
    ],
    # graphs/ is at the top level for people to edit, and installs inside the package that reads it.
    package_dir={"tagger": "tagger", "tagger.graphs": "graphs", "ckanext.autotag": "ckanext/autotag"},
    package_data={"": ["*"], "tagger.graphs": ["**/*"]},
    exclude_package_data={"": ["*.pyc"]},
)
