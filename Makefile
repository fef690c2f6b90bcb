# Where programs are installed. Several checkouts can share one folder.
TOOLS ?= .tools
override TOOLS := $(abspath $(TOOLS))
# More arguments for Maven, such as -Dquick or -Dtest=FailoverTest.
MAVEN_FLAGS ?=
# What the simulator runs: this many seeds, from this one on, at each of these sizes of group.
SEEDS ?= 1000
FROM ?= 1
NODES ?= 2 3 5
# What is fuzzed: these targets, or else all, each for this long, and so many at once.
TARGETS ?=
SECONDS ?= 600
JOBS ?= 1
# What the benchmark runs: the rows whose names match, beside these peers, in rounds of this many milliseconds.
ROWS ?= ^(?!snapshots)
PEERS ?= valkey redis
ROUND ?= 40
# Where each run of it leaves its results, and where bench-chart draws them all.
RESULTS ?= target/bench
CHART ?= docs/performance.svg
# What chaos runs: the faults of this seed, for this long, on a group that acknowledges by Quorum or Async.
SEED := 1
MINUTES := 20
ACKNOWLEDGE := Quorum
# How often bench-reaction takes each measurement.
RUNS ?= 5
# A kube context for the demo and the cluster tests, in place of the local cluster, and where the images are pushed.
# Only make's command line sets these: a variable that the shell happens to have must not choose a cluster.
CONTEXT :=
REGISTRY :=
export REDISHA_CONTEXT := $(CONTEXT)
export REDISHA_REGISTRY := $(REGISTRY)

JAVA_HOME := $(shell hack/find-jdk.sh)
# Without this, Testcontainers would remove a k3s cluster as soon as the program that started it ends.
TESTCONTAINERS_REUSE_ENABLE := true
# Maven 3.8 prints colour codes even in batch mode.
MAVEN_OPTS += -Djansi.noreset=true
export MAVEN_OPTS TOOLS JAVA_HOME TESTCONTAINERS_REUSE_ENABLE

maven := mvn --batch-mode --no-transfer-progress "-Dredisha.tools=$(TOOLS)" "-Dredisha.dist=$(CURDIR)/dist" \
	$(MAVEN_FLAGS)
package := $(maven) --quiet -Dmaven.test.skip -DincludeScope=runtime package dependency:copy-dependencies
e2e := "$(JAVA_HOME)/bin/java" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 "-Dredisha.tools=$(TOOLS)" \
	"-Dredisha.root=$(CURDIR)" -cp 'e2e/target/classes:e2e/target/dependency/*' io.redisha.e2e.Main
bench := "$(JAVA_HOME)/bin/java" -XX:+UseSerialGC -cp 'e2e/target/classes:e2e/target/dependency/*'
sources = pom.xml $(shell find $(addsuffix /pom.xml,$(1)) $(addsuffix /src/main,$(1)))

.NOTPARALLEL:
.PHONY: help build images dist demo bench bench-failover bench-reaction test test-local test-cluster simulate lint format
.PHONY: fuzz chaos test-slow bench-chart manifests bench-operator cluster-up deploy cluster-down clean jdk no-context

help:
	@sed -nE 's/^([a-z-]+):.*## (.*)/\1\t\2/p' Makefile | expand -t 16

build: dist/.built ## Build the programs into dist/bin

images: dist/images/.built ## Build the image archives into dist/images

dist: images ## Pack the programs, images, chart and manifests into dist/release (REGISTRY=)
	@hack/install-tools.sh kubernetes-client
	@hack/build-release.sh

demo: deploy ## Start a group on a local cluster (or CONTEXT=), delete its master under writes, and print the outage
	@$(e2e) demo

bench: build e2e/target/.built ## Measure speed, latency, memory and failover beside Valkey and Redis (ROWS=, PEERS=)
	@hack/install-tools.sh $(PEERS)
	@hack/own-network.sh $(bench) "-Dredisha.results=$(RESULTS)" io.redisha.e2e.bench.Bench '$(value ROWS)' $(ROUND) \
		RedisHA=dist/bin/redisha-server $(foreach peer,$(PEERS),"$(peer)=$(TOOLS)/$(peer)/bin/$(peer:72=)-server")

bench-chart: e2e/target/.built ## Print the medians of the stored runs of bench, and draw them (RESULTS=, CHART=)
	@$(bench) io.redisha.e2e.bench.report.Merge "$(RESULTS)" "$(CHART)"

bench-failover: no-context deploy ## Measure how long writes stop when a master on the local cluster is deleted or killed
	@$(e2e) bench $(FAULTS)

bench-reaction: no-context deploy ## Measure how soon a new group is Ready, and how soon its master Service moves (RUNS=)
	@$(e2e) reaction $(RUNS)

bench-operator: no-context deploy ## Measure the operator with 200 groups on the local cluster, which it then stops
	@$(e2e) fleet

test: lint test-local test-cluster ## Run all of the checks and tests

test-local: build e2e/src/test/node/node_modules/.installed ## Run the tests that need no cluster
	@hack/install-tools.sh redis redis72 valkey nodejs kubernetes-client promtool seaweedfs
	$(maven) test

test-cluster: images ## Run the cluster tests, on the local cluster if it is up and on one of their own if not
	@hack/install-tools.sh kubernetes-client redis seaweedfs
	$(maven) --projects e2e --activate-profiles cluster test

# Over WebSockets, kubectl would drop the client pod when the API server has been silent for a minute.
test-slow: export KUBECTL_REMOTE_COMMAND_WEBSOCKETS := false
test-slow: images ## Run the failures and loads that take too long for make test, on a cluster likewise
	@hack/install-tools.sh kubernetes-client
	$(maven) --projects e2e --activate-profiles slow test

chaos: no-context deploy ## Mix faults under clients on the local cluster, and check their history (SEED=, MINUTES=, ACKNOWLEDGE=)
	@$(e2e) chaos "$(SEED)" "$(MINUTES)" "$(ACKNOWLEDGE)"

simulate: engine/target/.test-classpath ## Search for faults in failover (SEEDS=, FROM=, NODES=); SEEDS=1 prints a trace
	@"$(JAVA_HOME)/bin/java" -XX:+UseSerialGC -Xmn64m --enable-native-access=ALL-UNNAMED \
		-Dio.netty.leakDetection.level=disabled \
		--sun-misc-unsafe-memory-access=allow -cp "engine/target/classes:engine/target/test-classes:$$(cat $<)" \
		io.redisha.engine.simulation.Simulate $(FROM) $(SEEDS) $(NODES)

fuzz: engine/target/.test-classpath ## Fuzz the engine's parsers, with findings in target/fuzz (TARGETS=, SECONDS=, JOBS=)
	@"$(JAVA_HOME)/bin/java" -XX:+UseSerialGC \
		-cp "$(CURDIR)/engine/target/classes:$(CURDIR)/engine/target/test-classes:$$(cat $<)" \
		io.redisha.engine.fuzz.Fuzz target/fuzz $(SECONDS) $(JOBS) $(TARGETS)

lint: | jdk ## Check formatting, the shell scripts and the chart
	@hack/install-tools.sh shellcheck kubernetes-client
	$(maven) --quiet spotless:check
	find hack .ci/run -name '*.sh' -o -name run | xargs "$(TOOLS)/shellcheck/bin/shellcheck"
	KUBECONFIG=/dev/null "$(TOOLS)/kubernetes-client/bin/helm" lint --strict charts/redisha

manifests: ## Write deploy/operator.yaml anew from the chart
	@hack/install-tools.sh kubernetes-client
	hack/render-manifests.sh >deploy/operator.yaml

format: | jdk ## Format the Java sources
	$(maven) --quiet spotless:apply

cluster-up: e2e/target/.built ## Start the local cluster, unless it is up
	@hack/install-tools.sh kubernetes-client
	@$(e2e) up

deploy: images cluster-up ## Load the images into the local cluster and install the chart
	@$(e2e) deploy

cluster-down: e2e/target/.built ## Stop the local cluster and delete its data
	@$(e2e) down

clean: ## Delete what was built
	rm -rf dist target */target hack/images/target

jdk:
	@test -n "$(JAVA_HOME)" || { echo "Missing JDK 25: install one (apt-get install openjdk-25-jdk-headless," \
		"or https://adoptium.net), and set JAVA_HOME if it is not under /usr/lib/jvm." >&2; exit 1; }
	@hack/require.sh mvn

# Ahead of deploy, which would change that cluster before the run refused it.
no-context:
	@test -z "$$REDISHA_CONTEXT" || { echo "Benchmarks and chaos run only on the local cluster: leave out CONTEXT." >&2; exit 1; }

dist/.runtime: hack/build-runtime.sh | jdk
	hack/build-runtime.sh
	@touch $@

dist/.built: dist/.runtime $(call sources,engine operator) hack/build-dist.sh hack/launcher.sh | jdk
	@rm -rf engine/target/dependency operator/target/dependency engine/target/*.jar operator/target/*.jar
	$(package) --projects engine,operator
	hack/build-dist.sh
	@touch $@

engine/target/.test-classpath: $(call sources,engine) $(shell find engine/src/test) | jdk
	$(maven) --quiet --projects engine "-Dmdep.outputFile=$(CURDIR)/$@" test-compile dependency:build-classpath
	@touch $@

e2e/target/.built: $(call sources,e2e) | jdk
	@rm -rf e2e/target/dependency e2e/target/*.jar
	$(package) --projects e2e
	@touch $@

e2e/src/test/node/node_modules/.installed: e2e/src/test/node/package-lock.json
	@hack/install-tools.sh nodejs
	cd e2e/src/test/node && PATH="$(TOOLS)/nodejs/bin:$$PATH" npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

dist/images/.built: dist/.built e2e/target/.built hack/images/build.sh hack/images/pom.xml charts/redisha/Chart.yaml
	hack/images/build.sh
	@touch $@
