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
