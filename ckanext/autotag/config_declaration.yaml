version: 1
groups:
  - annotation: Auto-tags
    options:
      - key: ckanext.autotag.suffix
        default: -auto
        description: Ends the name of each generated keyword, as in money-auto. After a change, run `ckan search-index rebuild`.

      - key: ckanext.autotag.engine
        default: exact
        validators: one_of(["exact","pymc"])
        description: "`exact` computes each tag's probability; `pymc` samples it from the generated PyMC model."

      - key: ckanext.autotag.country
        description: The portal's country, as an ISO code such as DE. It settles grids, postcodes and places of the same name. By default, the country that most of the datasets show.

      - key: ckanext.autotag.facets
        type: list
        default: topics subjects places years tags
        description: The facets that search pages show, out of topics, subjects, places, years, tags, column_tags and columns.

      - key: ckanext.autotag.dcat_profile
        type: bool
        default: true
        description: Add the autotag profile to those of ckanext-dcat.

      - key: ckanext.autotag.skipped_types
        type: list
        default: harvest showcase
        description: Types of dataset that are not tagged, because they are not data.

      - key: ckanext.autotag.queue
        default: default
        description: The job queue on which datasets are tagged.

      - key: ckanext.autotag.batch_size
        type: int
        default: 50
        validators: is_positive_integer
        description: Datasets that a worker takes from the backlog at a time.

      - key: ckanext.autotag.lease_seconds
        type: int
        default: 60
        validators: is_positive_integer
        description: How long after a worker dies its batch goes to another.

  - annotation: Auto-tags, downloading
    options:
      - key: ckanext.autotag.allowed_hosts
        type: list
        example: files.intranet.example 10.1.0.0/16
        description: Names, name:port pairs, addresses and networks from which files are fetched although they are private.

      - key: ckanext.autotag.downloads_per_host
        type: int
        default: 4
        validators: is_positive_integer
        description: Files that one worker fetches from one host at once.

      - key: ckanext.autotag.downloads_at_once
        type: int
        default: 32
        validators: is_positive_integer
        description: Files that one worker fetches at once in all.

      - key: ckanext.autotag.download_timeout
        type: int
        default: 30
        validators: is_positive_integer
        description: Seconds for which a server may say nothing.
