"""The local app: a server on this computer, over one folder, for people who will never edit JSON."""
