# Written by `make lock` from requirements.txt. Jupyter comes with repo2docker's base image.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - beautifulsoup4==4.15.0
      - jinja2==3.1.6
      - joblib==1.6.0
      - matplotlib==3.11.2
      - nbformat==5.11.1
      - numba==0.62.1 ; platform_machine == 'x86_64' and sys_platform == 'darwin'
      - numba==0.68.1 ; platform_machine != 'x86_64' or sys_platform != 'darwin'
      - numpy==2.3.5 ; platform_machine == 'x86_64' and sys_platform == 'darwin'
      - numpy==2.4.6 ; platform_machine != 'x86_64' or sys_platform != 'darwin'
      - pandas==3.1.2
      - platformdirs==4.16.0
      - pyarrow==27.0.0
      - python-calamine==0.11.0
      - requests==2.34.2
      - scikit-learn==1.9.1
      - scipy==1.17.1
      - seaborn==0.13.2
      - shap==0.51.0 ; python_full_version < '3.14'
      - shap==0.54.1 ; python_full_version >= '3.14'
      - tqdm==4.70.2
      - xgboost==3.2.0 ; sys_platform == 'darwin'
      - xgboost-cpu==3.2.0 ; sys_platform != 'darwin'
