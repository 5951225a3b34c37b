requirements:
  flask: [flask, ""]
  Flask_Login==0.6.3: [Flask_Login, 0.6.3]
  torch==2.13.0+cpu: [torch, 2.13.0+cpu]
refused: [flask>=2, flask@2.0, flask==]
same_name: [[Flask_Login, flask-login], [zope.interface, zope-interface]]
versions: [0.9, 1.0.dev1, 1.0a1, 1.0rc1, 1.0, 1.0+cpu, 1.0.post1, 1.9, 1.10, 1!0.1]
install:
  pip install 'flask>=2.2.0' 'werkzeug<3': [flask>=2.2.0, werkzeug<3]
frames:
  /srv/venv/lib/python3.11/site-packages/flask/app.py: [flask, ""]
  /usr/lib/python3/dist-packages/six.py: [six, ""]
  C:\venv\Lib\site-packages\gadget-1.0-py3.11.egg\gadget\core.py: [gadget, ""]
  /app/node_modules/tool/venv/site-packages/gyp/input.py: [gyp, ""]
projects:
  uv:
    files:
      uv.lock: |
        version = 1
        [[package]]
        name = "shop"
        source = { editable = "." }
        [[package]]
        name = "gadget"
        version = "1.2"
        source = { registry = "https://index.example/simple" }
        [[package]]
        name = "forked"
        version = "3.0"
        source = { git = "https://me:secret@code.example/forked#abc" }
      requirements.txt: ignored==1
    finds:
      - gadget==1.2 from https://index.example/simple
      - forked==3.0 comes from https://code.example/forked#abc
  poetry:
    files:
      poetry.lock: |
        [[package]]
        name = "Flask_Login"
        version = "0.6.3"
        [[package]]
        name = "gadget"
        version = "1.2"
        source = { type = "legacy", url = "https://index.example/simple", reference = "ours" }
        [[package]]
        name = "shared"
        version = "1.0"
        source = { type = "directory", url = "../shared" }
    finds:
      - flask-login==0.6.3
      - gadget==1.2 from https://index.example/simple
      - shared==1.0 comes from ../shared
  requirements:
    files:
      requirements.txt: |
        -r base/common.txt  # shared
        uvicorn[standard] == 0.30.1 ; python_version > "3.8" \
            --hash=sha256:00
        flask>=2
        six
        -e .[dev]
        tool @ git+https://code.example/tool
      base/common.txt: "six==1.16.0\n-r ../requirements.txt"
    finds:
      - six==1.16.0
      - uvicorn==0.30.1
      - flask is not pinned to one version
      - tool comes from git+https://code.example/tool
  constraints:
    files:
      requirements.txt: "-c pins.txt\nflask"
      pins.txt: "flask==3.0.3\nunused==1.0"
    finds: [flask==3.0.3]
  requirements with their own index:
    files:
      requirements/prod.txt: "--index-url=https://index.example/simple\ngadget==1.2"
    finds: [gadget==1.2 from https://index.example/simple]
  virtual environment:
    files:
      requirements.txt: "Flask==2.2\nsix==1.16.0"
      .venv/pyvenv.cfg: ""
      .venv/lib/python3.12/site-packages/Flask-2.2.0.dist-info/METADATA: ""
      .venv/lib/python3.12/site-packages/six-1.15.0.dist-info/METADATA: ""
      .venv/lib/python3.12/site-packages/click-8.1.7.dist-info/METADATA: ""
    finds: [flask==2.2.0 installed, six==1.16.0, click==8.1.7 installed]
