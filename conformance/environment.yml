# For linting and testing training/ and conformance/:
#   micromamba create -y -p ~/.cache/framescore/python -f conformance/environment.yml
channels:
  - conda-forge
dependencies:
  - python=3.11
  - numpy=2.4.6
  - pillow=12.3.0
  - pytorch-cpu=2.13.0
  - torchvision=0.28.0
  - timm=1.0.27
  - pip
  - pip:
      - av==18.1.1
      - mypy==2.5.0
      - onnx==1.24.0
      - onnxruntime==1.28.0
      - opencv-contrib-python-headless==5.1.0.95
      - pytest==9.2.0
      - ruff==0.17.8
