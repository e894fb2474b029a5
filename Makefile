PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-slow test-hardware-path test-cameras test-windows compare-shaders lint bench docs run-packages test-packages midi-packages

demo: .venv/.run | run-packages
	$(BIN)/postfx demo demo.mp4 -y
	@echo "Wrote demo.mp4. Next: $(BIN)/postfx live -e matrix_rain -e bloom"

test: MARKS = not slow
test-slow: MARKS = slow
test test-slow: .venv/.dev | test-packages
	$(BIN)/python tests/outside.py
	$(BIN)/python -m compileall -q postfx passes
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist worksteal -m "$(MARKS)" $(ARGS)

# The tests of pictures again, on the path that a GPU takes, and with ONNX Runtime and LiteRT.
PICTURE_TESTS = tests/passes tests/graph tests/chain tests/gl tests/importers tests/signals tests/jobs/test_frames.py \
	tests/test_stored.py
test-hardware-path: .venv/.dev | test-packages
	$(BIN)/python tests/outside.py
	POSTFX_PATH=hardware POSTFX_RUNTIME=auto OPENBLAS_NUM_THREADS=1 \
		$(BIN)/pytest -n 2 --dist worksteal -m "not slow" $(PICTURE_TESTS) $(ARGS)

test-cameras: .venv/.dev | test-packages
	@sh scripts/system-packages.sh qemu-system-x86 busybox-static cpio kmod v4l-utils linux-headers-amd64 make
	$(BIN)/python tests/cameras/machine.py $(ARGS)

test-windows: .venv/.dev | test-packages
	@sh scripts/system-packages.sh wine wine64
	$(BIN)/python tests/wine/machine.py $(ARGS)

compare-shaders: .venv/.dev | test-packages
	@sh scripts/system-packages.sh mpv mmdebstrap npm
	$(BIN)/python tests/hosts/compare.py $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.bench | test-packages
	$(BIN)/python -m benchmarks $(ARGS)

docs: .venv/.dev | test-packages
	$(BIN)/python tests/outside.py
	POSTFX_MODELS=.cache/outside $(BIN)/python docs/generate.py
	$(BIN)/python docs/reference.py
	POSTFX_MODELS=$(CURDIR)/.cache/outside $(BIN)/python docs/screenshot.py

run-packages:
	@sh scripts/system-packages.sh libegl1 libegl-mesa0 libgl1 libopengl0 libgl1-mesa-dri libglib2.0-0

test-packages: run-packages
	@sh scripts/system-packages.sh ffmpeg git xvfb xdotool jwm weston libglx-mesa0 libsm6 libxext6 glslang-tools \
		spirv-cross mesa-vulkan-drivers fonts-dejavu-core fonts-noto-color-emoji fonts-wqy-microhei fonts-lohit-deva libfribidi0 \
		pulseaudio pulseaudio-utils libportaudio2 libasound2-plugins chromium webkit2gtk-driver jackd2 openssl

$(BIN)/pip:
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || sh scripts/system-packages.sh python3 python3-venv
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "postfx needs Python 3.11: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

# From Python 3.13 on, python-rtmidi has no wheel and is compiled.
midi-packages: | $(BIN)/pip
	@$(BIN)/python -c 'import sys; sys.exit(sys.version_info >= (3, 13))' || \
		sh scripts/system-packages.sh g++ pkg-config libasound2-dev libjack-jackd2-dev

.venv/.dev: | midi-packages
.venv/.dev .venv/.bench: .venv/.%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
