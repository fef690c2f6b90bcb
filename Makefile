# Where programs are installed. Several checkouts can share one folder.
TOOLS ?= $(CURDIR)/.tools

export JAVA_HOME := $(shell hack/find-jdk.sh)

# Each is a conda-forge environment in $(TOOLS).
packages.kubernetes-client := kubernetes-client=1.34.3 kubernetes-helm=4.2.0
packages.kubernetes-server := kubernetes-server=1.34.3 coredns=1.8.4
packages.shellcheck := shellcheck=0.11.0

installed = $(patsubst %,$(TOOLS)/%/.installed,$(1))

.PHONY: cluster-up cluster-down

cluster-up: $(call installed,kubernetes-client kubernetes-server node)
	hack/cluster/namespaces/up.sh $(TOOLS)

cluster-down:
	hack/cluster/namespaces/down.sh

$(TOOLS)/node/.installed:
	hack/cluster/namespaces/install-node-tools.sh $(@D)
	@touch $@

$(TOOLS)/%/.installed:
	@hack/require.sh micromamba
	micromamba create --quiet --yes --prefix $(@D) --override-channels --channel conda-forge $(packages.$*)
	@touch $@
