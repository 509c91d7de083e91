PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/^public let version.*"\(.*\)"/\1/p' Sources/Model/Version.swift)
# A newer compiler or library may warn of anything, which must not stop a user's build.
STRICT := -Xswiftc -warnings-as-errors
FLAGS := $(if $(CI),$(STRICT))
# Linked statically, so that the program needs no Swift runtime where it is installed.
RELEASE := swift build -c release --static-swift-stdlib $(FLAGS)
BINARY := .build/release/newsbell
NEED := packaging/need-packages

BUILD_PACKAGES := g++ pkg-config libcurl4-openssl-dev libglib2.0-dev libmicrohttpd-dev libnotify-dev \
	libpcre2-dev libsqlite3-dev libsystemd-dev libtomlplusplus-dev libxml2-dev
TEST_PACKAGES := chromium chromium-driver curl dbus-daemon dunst fish fonts-dejavu-core libglib2.0-bin man-db \
	openssl python3-aiosmtpd qrencode socat sqlite3 strace systemd tzdata xvfb zsh
DESKTOP_PACKAGES := adwaita-icon-theme breeze-icon-theme curl dbus-daemon dconf-gsettings-backend dunst \
	fonts-cantarell fonts-dejavu-core gjs gnome-shell imagemagick kwin-x11 libglib2.0-bin mako-notifier openbox \
	plasma-desktop plasma-workspace python3-dbusmock sway tesseract-ocr tesseract-ocr-eng xdotool xfce4-notifyd xvfb

.PHONY: words vectors forecast build run demo test test-release test-newest test-services test-desktops lint format install uninstall deb test-vm bench soak fuzz test-asan clean

build:
	@$(NEED) $(BUILD_PACKAGES)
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
	@$(NEED) $(DESKTOP_PACKAGES)
	$(RELEASE) --product real-desktops
	Tests/Desktops/run .build/release $(ARGS)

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
	packaging/install install "$(DESTDIR)" "$(PREFIX)" $(BINARY)

uninstall:
	packaging/install uninstall "$(DESTDIR)" "$(PREFIX)"

deb: build
	@$(NEED) dpkg-dev
	packaging/build-deb $(VERSION) $(BINARY)

test-vm: deb
	@$(NEED) mmdebstrap qemu-system-x86 e2fsprogs
	Tests/first-release deb
	Tests/VM/run .build/deb/newsbell_$(VERSION)_amd64.deb .build/0.1.0/.build/deb/newsbell_0.1.0_amd64.deb

bench: build
	@$(NEED) dbus-daemon dunst fonts-dejavu-core libglib2.0-bin newsboat openssl ripgrep sfeed socat time xvfb
	$(RELEASE) --product mock-desktop
	$(RELEASE) --product bench
	Tests/first-release build
	.build/release/bench --first-release $(abspath .build/0.1.0/$(BINARY)) $(ARGS)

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
	ASAN_OPTIONS=detect_leaks=0:hard_rss_limit_mb=2048 swift test --skip-build --sanitize=address --disable-xctest --scratch-path .build/asan $(ARGS)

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
