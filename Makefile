# The front door. CMake and Ninja do the building; scripts/ installs what is missing.

PREFIX = /usr/local
PYTEST = scripts/python.sh -m pytest --numprocesses auto
ON_S3 = TESTS_STORE=s3 $(PYTEST) $(addprefix tests/e2e/,catalog runs snapshots)

.PHONY: all demo test test-all test-unit test-packages sanitize sanitize-threads fuzz lint bench \
    install uninstall package clean

all:
	@scripts/install-packages.sh build
	@test -f build/build.ninja || cmake -S . -B build -G Ninja -DCMAKE_BUILD_TYPE=Release
	@cmake --build build

demo: all
	@build/millrace demo

test: test-unit test-packages
	@$(PYTEST) -m 'not slow'
	@TESTS_ONE_IN=8 $(ON_S3) -m 'not slow'

test-all: test-unit test-packages
	@$(PYTEST)
	@$(ON_S3)

test-unit: all
	@cmake --build build --target unit-tests
	@ctest --test-dir build --parallel "$$(nproc)" --output-on-failure

test-packages: all
	@scripts/install-packages.sh test

sanitize: test-packages
	@scripts/sanitize.sh

sanitize-threads: test-packages
	@scripts/sanitize-threads.sh

fuzz: all
	@scripts/install-packages.sh fuzz
	@scripts/fuzz.sh

lint: all
	@scripts/install-packages.sh lint
	@scripts/lint.sh

bench: test-packages
	@scripts/install-packages.sh bench
	@scripts/python.sh -m bench

install: all
	@cmake --install build --prefix "$(PREFIX)" --strip

uninstall:
	rm -rf $(addprefix "$(DESTDIR)$(PREFIX)"/,bin/millrace lib/millrace share/doc/millrace \
	    lib/systemd/system/millrace.service share/man/man1/millrace.1.gz \
	    share/bash-completion/completions/millrace share/fish/vendor_completions.d/millrace.fish)

package: all
	@scripts/install-packages.sh package
	@cd build && cpack

clean:
	rm -rf build
