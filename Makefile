PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/^public let version.*"\(.*\)"/\1/p' Sources/Model/Version.swift)
# A newer compiler or library may warn of anything, which must not stop a user's build.
STRICT := -Xswiftc -warnings-as-errors
FLAGS := $(if $(CI),$(STRICT))
CURL_STUB := .build/curl-stub
# Linked statically, so that the program needs no Swift runtime where it is installed.
RELEASE := swift build -c release --static-swift-stdlib --pkg-config-path $(CURL_STUB) $(FLAGS)
BINARY := .build/release/newsbell
LAST_RELEASE := .build/last-release
NEED := packaging/need-packages
run-installer = stage=$$(mktemp -d) && trap 'rm -rf "$$stage"' EXIT && packaging/stage $1 "$$stage" && \
	DESTDIR="$(DESTDIR)" "$$stage/install" $2 "$(PREFIX)"

BUILD_PACKAGES := g++ pkg-config libcurl4-openssl-dev libglib2.0-dev libmicrohttpd-dev libnotify-dev \
	libpcre2-dev libsqlite3-dev libsystemd-dev libtomlplusplus-dev libxml2-dev
TEST_PACKAGES := chromium chromium-driver curl dbus-daemon dunst fish fonts-dejavu-core libglib2.0-bin man-db \
	openssl python3-aiosmtpd qrencode socat sqlite3 strace systemd tzdata xvfb zsh

PACKAGES_deb := dpkg-dev
PACKAGES_rpm := rpm
PACKAGES_arch := fakeroot libarchive-tools makepkg pacman-package-manager zstd
ROOT_PACKAGES := debian-archive-keyring iproute2 mmdebstrap

.PHONY: build run demo install uninstall deb rpm arch tarball lint format clean words vectors forecast
.PHONY: test test-release test-newest test-services test-desktops test-systems test-vm test-asan bench soak fuzz

build:
	@$(NEED) $(BUILD_PACKAGES)
	@[ -f $(CURL_STUB)/libcurl.pc ] || packaging/curl-stub $(CURL_STUB)
	$(RELEASE) --product newsbell

run: build
	$(BINARY) run $(ARGS)

demo: build
	@$(NEED) libglib2.0-bin
	$(RELEASE) --product demo
	@.build/release/demo

test:
	@$(NEED) $(BUILD_PACKAGES) $(TEST_PACKAGES)
	swift build --build-tests $(FLAGS)
	swift test --skip-build $(ARGS)

test-release: build
	NEWSBELL_BINARY=$(abspath $(BINARY)) $(MAKE) test ARGS='--filter MainJobTests'

test-newest:
	@$(NEED) $(BUILD_PACKAGES) $(TEST_PACKAGES)
	Tests/newest $(ARGS)

test-services:
	@$(NEED) $(BUILD_PACKAGES) chromium chromium-driver curl fonts-dejavu-core openssl python3-venv
	swift build $(FLAGS)
	Tests/Services/run

test-desktops: build
	@$(NEED) $(ROOT_PACKAGES)
	$(RELEASE) --product real-desktops
	Tests/Desktops/run .build/release $(ARGS)

test-systems: deb tarball
	@$(NEED) $(ROOT_PACKAGES)
	$(RELEASE) --product main-job
	Tests/Systems/run .build/release/main-job .build/deb/*.deb .build/tarball/*.tar.gz $(ARGS)

lint:
	@$(NEED) $(BUILD_PACKAGES) eslint node-typescript python3-venv systemd
	NODE_PATH=/usr/share/nodejs eslint --format unix Sources/Page/Assets
	tsc --noEmit --allowJs --checkJs --strict --target es2019 --lib es2019,dom --module es2020 --typeRoots /dev/null Sources/Page/Assets/page.js
	Tools/python lint
	swift format lint --strict --recursive --parallel Package.swift Sources Tests Benchmarks
	swift build --build-tests $(STRICT)
	Tests/verify-unit .build/debug/newsbell

format:
	swift format --in-place --recursive --parallel Package.swift Sources Tests Benchmarks

# Root often has no Swift on its PATH, so `sudo make install` takes the binary that `make build` left.
install: $(if $(and $(SUDO_USER),$(wildcard $(BINARY))),,build)
	@$(call run-installer,$(BINARY))

# A removal needs only the files' names, for which any program will do.
uninstall:
	@$(call run-installer,/bin/true,--remove)

deb rpm arch tarball: build
	@$(NEED) $(PACKAGES_$@)
	packaging/stage $(BINARY) .build/stage
	rm -rf .build/$@ && mkdir .build/$@
	packaging/build-$@ $(VERSION) .build/stage .build/$@
	@ls .build/$@/*

test-vm: deb
	@$(NEED) $(ROOT_PACKAGES) qemu-system-x86 e2fsprogs
	Tests/last-release deb
	Tests/VM/run .build/deb/*.deb $(LAST_RELEASE)/.build/deb/*.deb .build/stage

bench: build
	@$(NEED) curl dbus-daemon dunst fonts-dejavu-core libglib2.0-bin newsboat openssl ripgrep sfeed socat time xvfb
	$(RELEASE) --product mock-desktop
	$(RELEASE) --product bench
	Tests/last-release build
	.build/release/bench --last-release $(abspath $(LAST_RELEASE)/$(BINARY)) $(ARGS)

soak: build
	@$(NEED) sqlite3
	$(RELEASE) --product soak
	.build/release/soak stress
	.build/release/soak disk
	.build/release/soak pages 1500
	.build/release/soak kills 1000
	.build/release/soak months 1 $(or $(SEEDS),100)

fuzz:
	@$(NEED) $(BUILD_PACKAGES)
	Tests/Fuzz/run $(or $(FUZZ_SECONDS),600)

test-asan:
	@$(NEED) $(BUILD_PACKAGES) $(TEST_PACKAGES)
	swift build --build-tests --sanitize=address --scratch-path .build/asan
	ASAN_OPTIONS=detect_leaks=0:hard_rss_limit_mb=4096 swift test --skip-build --sanitize=address --disable-xctest --scratch-path .build/asan $(ARGS)

words:
	@$(NEED) python3-venv
	Tools/python words/learn.py $(DATA)

vectors:
	@$(NEED) python3-venv
	Tools/python words/vectors.py $(DATA)

forecast:
	@$(NEED) python3-venv
	Tools/python forecast/fit.py $(DATA)

clean:
	rm -rf .build
