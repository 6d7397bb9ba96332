from sociometer.explorer.shell import shell

shell("study").servable(title="Sociometer")
