package io.redisha.engine.net.tls;

import static java.util.Map.entry;

import io.netty.handler.ssl.CipherSuiteConverter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Narrows the JDK's default cipher suites by lists in OpenSSL's notation. No list can add a weaker one. */
final class CipherLists {
    private static final Pattern SEPARATOR = Pattern.compile("[:, ]+");

    /** What a suite's standard name contains if OpenSSL's keyword selects it. */
    private static final Map<String, String> KEYWORDS = Map.ofEntries(
            entry("ALL DEFAULT HIGH TLSv1.2 @STRENGTH @SECLEVEL=0 @SECLEVEL=1 @SECLEVEL=2", "TLS_"),
            entry("ECDHE EECDH ECDH kECDHE kEECDH", "_ECDHE_"),
            entry("DHE EDH DH kDHE kEDH", "_DHE_"),
            entry("RSA kRSA", "TLS_RSA_"),
            entry("aRSA", "_RSA_"),
            entry("ECDSA aECDSA", "_ECDSA_"),
            entry("DSS aDSS", "_DSS_"),
            entry("AES", "_AES_"),
            entry("AES128", "_AES_128_"),
            entry("AES256", "_AES_256_"),
            entry("AESGCM", "_GCM_"),
            entry("CBC", "_CBC_"),
            entry("CHACHA20", "_CHACHA20_"),
            entry("SHA SHA1 SSLv3 TLSv1 TLSv1.0", "_CBC_SHA$"),
            entry("SHA256", "_CBC_SHA256"),
            entry("SHA384", "_CBC_SHA384"),
            entry(
                    "MEDIUM LOW EXP EXPORT NULL aNULL eNULL ADH AECDH MD5 RC2 RC4 DES 3DES IDEA SEED PSK SRP SSLv2"
                            + " CAMELLIA ARIA AESCCM AESCCM8 kECDH aECDH aDH KRB5 COMPLEMENTOFALL COMPLEMENTOFDEFAULT",
                    "none of the JDK's"));

    private CipherLists() {}

    /** An empty list leaves the suites of its protocol version as they are. */
    static String[] choose(List<String> defaults, String ciphers, String cipherSuites) throws IOException {
        List<String> older =
                defaults.stream().filter(name -> name.contains("_WITH_")).toList();
        List<String> newer = defaults.stream()
                .filter(name -> !older.contains(name) && !name.endsWith("_SCSV"))
                .toList();
        List<String> chosen = new ArrayList<>(select("tls-ciphersuites", cipherSuites, newer));
        chosen.addAll(select("tls-ciphers", ciphers, older));
        return chosen.toArray(String[]::new);
    }

    private static List<String> select(String setting, String list, List<String> available) throws IOException {
        if (list.isBlank()) {
            return available;
        }
        Set<String> chosen = new LinkedHashSet<>();
        Set<String> banned = new HashSet<>();
        for (String item :
                SEPARATOR.splitAsStream(list).filter(word -> !word.isEmpty()).toList()) {
            List<String> matching = matching(setting, item.replaceFirst("^[!+-]", ""), available);
            switch (item.charAt(0)) {
                case '!' -> banned.addAll(matching);
                case '-' -> matching.forEach(chosen::remove);
                case '+' -> matching.stream().filter(chosen::remove).forEach(chosen::add);
                case '@' -> {}
                default -> chosen.addAll(matching);
            }
        }
        chosen.removeAll(banned);
        if (chosen.isEmpty()) {
            throw new IOException(setting + " leaves no cipher that Java allows");
        }
        return List.copyOf(chosen);
    }

    private static List<String> matching(String setting, String item, List<String> available) throws IOException {
        List<String> matching = new ArrayList<>(available);
        if (item.contains("-") || item.startsWith("TLS_")) {
            // As in OpenSSL, the name of a suite that this library lacks selects nothing.
            matching.removeIf(name -> !item.equals(name) && !item.equals(CipherSuiteConverter.toOpenSsl(name, false)));
            return matching;
        }
        for (String keyword : item.split("\\+", -1)) {
            String fragment = KEYWORDS.entrySet().stream()
                    .filter(known -> List.of(known.getKey().split(" ", -1)).contains(keyword))
                    .findFirst()
                    .orElseThrow(() -> new IOException(setting + ": '" + keyword + "' is not supported"))
                    .getValue();
            matching.removeIf(name -> !(name + "$").contains(fragment));
        }
        return matching;
    }
}
