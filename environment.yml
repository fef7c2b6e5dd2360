# All that builds Headwater and its Python package, for systems without Debian's packages. See docs/installing.md.
name: headwater
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Tools
  - c-compiler
  - cmake>=3.22
  - cxx-compiler
  - ninja
  - nodejs>=18
  - pkg-config
  # Libraries
  - cli11
  - cpp-httplib
  - fmt
  - libdeflate
  - libgdal-core
  - libhwy
  - meshoptimizer
  - nlohmann_json
  - openexr
  - sqlite>=3.50 # Otherwise the solver may pick one that is too old for GDAL.
  - tbb-devel
  - tomlplusplus
  - xxhash
  - zlib
  # Python
  - numpy>=1.24
  - pip
  - pybind11>=2.10
  - python>=3.11
  - scikit-build-core>=0.10
