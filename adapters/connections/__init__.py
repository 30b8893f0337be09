"""A company's own systems, as xiaoban.yaml names them."""
