package io.redisha.operator.plan;

import com.cronutils.model.Cron;
import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import io.redisha.operator.api.Units;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Map;

/** Reads a schedule as a CronJob does. */
final class Timetable {
    private static final String EVERY = "@every";
    private static final Map<String, String> NICKNAMES =
            Map.of("@hourly", "0 * * * *", "@daily", "0 0 * * *", "@weekly", "0 0 * * 0", "@monthly", "0 0 1 * *");
    private static final CronParser PARSER = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));

    private Timetable() {}

    /**
     * The latest time of the schedule that is not after {@code now}.
     *
     * @throws IllegalArgumentException naming what is wrong with the schedule or the zone
     */
    static Instant latest(String schedule, String timeZone, Instant now) {
        String text = schedule.strip();
        if (text.startsWith(EVERY)) {
            long period = Units.duration(text.substring(EVERY.length())).toSeconds();
            return Instant.ofEpochSecond(now.getEpochSecond() / period * period);
        }
        Cron cron = PARSER.parse(NICKNAMES.getOrDefault(text, text)).validate();
        Instant justAfter = now.truncatedTo(ChronoUnit.SECONDS).plusSeconds(1);
        return ExecutionTime.forCron(cron)
                .lastExecution(justAfter.atZone(zone(timeZone)))
                .map(ZonedDateTime::toInstant)
                .orElseThrow(() -> new IllegalArgumentException("no such date ever comes"));
    }

    private static ZoneId zone(String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("there is no time zone " + name, e);
        }
    }
}
