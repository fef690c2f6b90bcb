package io.redisha.engine.fuzz;

import static java.util.Map.entry;

import io.redisha.engine.acl.UserFileFuzzer;
import io.redisha.engine.config.ConfigFuzzer;
import io.redisha.engine.persistence.log.ManifestFuzzer;
import io.redisha.engine.persistence.log.SegmentFuzzer;
import io.redisha.engine.persistence.rdb.PayloadFuzzer;
import io.redisha.engine.persistence.rdb.SnapshotFuzzer;
import io.redisha.engine.quorum.MemberFuzzer;
import io.redisha.engine.resp.ReplyFuzzer;
import io.redisha.engine.resp.RequestFuzzer;
import io.redisha.engine.script.LibraryFuzzer;
import io.redisha.engine.sentinel.MessageFuzzer;
import io.redisha.engine.sentinel.StateFileFuzzer;
import io.redisha.engine.simulation.MasterLinkFuzzer;
import io.redisha.engine.simulation.StartupFuzzer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** The targets by name. */
final class Targets {
    private static final Map<String, Function<Path, Target>> ALL = new TreeMap<>(Map.ofEntries(
            entry("requests", _ -> new RequestFuzzer()),
            entry("replies", _ -> new ReplyFuzzer()),
            entry("restore", _ -> new PayloadFuzzer()),
            entry("snapshot", _ -> new SnapshotFuzzer()),
            entry("log", _ -> new SegmentFuzzer()),
            entry("manifest", _ -> new ManifestFuzzer()),
            entry("startup", _ -> new StartupFuzzer()),
            entry("master-link", _ -> new MasterLinkFuzzer()),
            entry("config", ConfigFuzzer::new),
            entry("acl", UserFileFuzzer::new),
            entry("sentinel-config", StateFileFuzzer::new),
            entry("sentinel", _ -> new MessageFuzzer()),
            entry("quorum", _ -> new MemberFuzzer()),
            entry("cjson", _ -> LibraryFuzzer.cjson()),
            entry("cmsgpack", _ -> LibraryFuzzer.cmsgpack()),
            entry("struct", _ -> LibraryFuzzer.struct())));

    private Targets() {}

    static List<String> names() {
        return List.copyOf(ALL.keySet());
    }

    /** @param folder for the target's own files */
    static Target open(String name, Path folder) {
        return ALL.get(name).apply(folder);
    }
}
