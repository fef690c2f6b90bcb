package io.redisha.engine.server;

import io.redisha.engine.config.TimingSettings;
import io.redisha.engine.net.EventLoop;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.TreeMap;

/** The times at which something took longer than {@code latency-monitor-threshold}, by kind of event. */
final class Spikes {
    private static final int KEPT_SAMPLES = 160;

    /** The worst of one second. */
    record Sample(long unixSeconds, long millis) {}

    static final class Series {
        final Deque<Sample> samples = new ArrayDeque<>();
        long worstMillis;
    }

    final Map<String, Series> byEvent = new TreeMap<>();
    private final EventLoop loop;
    private final TimingSettings settings;

    Spikes(EventLoop loop, TimingSettings settings) {
        this.loop = loop;
        this.settings = settings;
    }

    void consider(String event, long millis) {
        long threshold = settings.spikeMillis.get();
        if (threshold == 0 || millis < threshold) {
            return;
        }
        Series series = byEvent.computeIfAbsent(event, _ -> new Series());
        long now = loop.unixMillis() / 1000;
        boolean sameSecond =
                !series.samples.isEmpty() && series.samples.getLast().unixSeconds() == now;
        long worst = sameSecond ? Math.max(millis, series.samples.removeLast().millis()) : millis;
        series.samples.add(new Sample(now, worst));
        series.worstMillis = Math.max(series.worstMillis, millis);
        if (series.samples.size() > KEPT_SAMPLES) {
            series.samples.removeFirst();
        }
    }
}
