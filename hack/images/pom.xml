<?xml version="1.0" encoding="UTF-8"?>
<!-- Jib's settings for the three images. build.sh prepares their files and runs this. -->
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.redisha</groupId>
  <artifactId>redisha-images</artifactId>
  <version>1</version>

  <properties>
    <dist>${project.basedir}/../../dist</dist>
    <jib.disableUpdateChecks>true</jib.disableUpdateChecks>
  </properties>

  <build>
    <plugins>
      <plugin>
        <groupId>com.google.cloud.tools</groupId>
        <artifactId>jib-maven-plugin</artifactId>
        <version>3.5.2</version>
        <configuration>
          <from>
            <image>scratch</image>
            <platforms>
              <platform><os>linux</os><architecture>${image.architecture}</architecture></platform>
            </platforms>
          </from>
          <container>
            <user>65532:65532</user>
            <environment>
              <PATH>/opt/redisha/runtime/bin</PATH>
              <CLASSPATH>/opt/redisha/lib/*</CLASSPATH>
            </environment>
            <entrypoint><arg>java</arg></entrypoint>
          </container>
          <extraDirectories>
            <paths>
              <path><from>target/glibc</from></path>
              <path><from>${dist}/runtime</from><into>/opt/redisha/runtime</into></path>
            </paths>
            <permissions>
              <permission><file>/**/ld-linux*</file><mode>755</mode></permission>
              <permission><file>/opt/redisha/runtime/bin/*</file><mode>755</mode></permission>
              <permission><file>/opt/redisha/runtime/lib/jspawnhelper</file><mode>755</mode></permission>
            </permissions>
          </extraDirectories>
        </configuration>
        <executions>
          <execution>
            <id>engine</id>
            <configuration>
              <to><image>redisha/engine:${image.tag}</image></to>
              <container>
                <entrypoint combine.children="append">
                  <arg>@/opt/redisha/lib/jvm.options</arg>
                  <arg>-XX:AOTCache=/opt/redisha/lib/engine.aot</arg>
                  <arg>-Djava.library.path=/opt/redisha/lib</arg>
                  <arg>-cp</arg>
                  <arg>/opt/redisha/lib/engine.jar</arg>
                  <arg>io.redisha.engine.server.Main</arg>
                </entrypoint>
              </container>
              <extraDirectories>
                <paths combine.children="append">
                  <path><from>${dist}/lib/engine</from><into>/opt/redisha/lib</into></path>
                </paths>
              </extraDirectories>
              <outputPaths><tar>${dist}/images/engine.tar</tar></outputPaths>
            </configuration>
          </execution>
          <execution>
            <id>operator</id>
            <configuration>
              <to><image>redisha/operator:${image.tag}</image></to>
              <container>
                <entrypoint combine.children="append">
                  <arg>@/opt/redisha/lib/jvm.options</arg>
                  <arg>io.redisha.operator.OperatorMain</arg>
                </entrypoint>
              </container>
              <extraDirectories>
                <paths combine.children="append">
                  <path><from>${dist}/lib/operator</from><into>/opt/redisha/lib</into></path>
                </paths>
              </extraDirectories>
              <outputPaths><tar>${dist}/images/operator.tar</tar></outputPaths>
            </configuration>
          </execution>
          <execution>
            <id>client</id>
            <configuration>
              <to><image>redisha/e2e-client:local</image></to>
              <container>
                <entrypoint combine.children="append">
                  <arg>-XX:+UseSerialGC</arg>
                  <arg>-XX:TieredStopAtLevel=1</arg>
                  <arg>io.redisha.e2e.client.ClientMain</arg>
                </entrypoint>
              </container>
              <extraDirectories>
                <paths combine.children="append">
                  <path><from>target/client</from><into>/opt/redisha/lib</into></path>
                </paths>
              </extraDirectories>
              <outputPaths><tar>${dist}/images/client.tar</tar></outputPaths>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
