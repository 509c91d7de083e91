Name: newsbell
Version: %{given_version}
Release: 1
Summary: Desktop popups for the news that you care about
License: LicenseRef-newsbell AND Apache-2.0 AND Apache-2.0 WITH Swift-exception AND MIT
# The linked libraries are found by rpmbuild. libxml2 is loaded by name, under either of its two.
Requires: ca-certificates, libxml2
Recommends: qrencode, xdg-utils
# libcurl-minimal cannot send mail.
Suggests: libcurl-full

# The binary is stripped already.
%global __os_install_post %{nil}
%global _build_id_links none

%description
%(sed -n 's/^ //p' %{packaging}/debian/control)

%install
DESTDIR=%{buildroot} %{stage}/install /usr
gzip -9n %{buildroot}/usr/share/man/man?/*

%posttrans
%include %{packaging}/restart-units

%files
/usr/bin/newsbell
/usr/lib/systemd/user/*
/usr/share/applications/*
/usr/share/bash-completion/completions/*
/usr/share/fish/vendor_completions.d/*
/usr/share/icons/hicolor/scalable/apps/*
/usr/share/man/man?/*
/usr/share/zsh/site-functions/*
%doc /usr/share/doc/newsbell
