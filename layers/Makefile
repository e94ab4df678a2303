# `sam build` runs this from a scratch folder, and asks for build-CoreLayer, build-WordsLayer and so on.
PYTHON ?= python3

build-%Layer:
	$(PYTHON) "$$(dirname "$(strip $(MAKEFILE_LIST))")/build.py" $* "$(ARTIFACTS_DIR)/python"
