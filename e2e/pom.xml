<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.redisha</groupId>
    <artifactId>redisha</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>redisha-e2e</artifactId>

  <properties>
    <redisha.root>${project.basedir}/..</redisha.root>
    <redisha.tools>${redisha.root}/.tools</redisha.tools>
    <redisha.dist>${redisha.root}/dist</redisha.dist>
    <groups>!cluster</groups>
    <!-- These tests mostly wait for one server at a time. -->
    <forks>2</forks>
  </properties>

  <dependencies>
    <dependency>
      <groupId>redis.clients</groupId>
      <artifactId>jedis</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <version>2.14.0</version>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
    </dependency>
    <dependency>
      <groupId>org.hdrhistogram</groupId>
      <artifactId>HdrHistogram</artifactId>
      <version>2.2.2</version>
    </dependency>
    <dependency>
      <groupId>org.testcontainers</groupId>
      <artifactId>testcontainers-k3s</artifactId>
      <version>2.0.5</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.lettuce</groupId>
      <artifactId>lettuce-core</artifactId>
      <version>7.9.0.RELEASE</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.redisson</groupId>
      <artifactId>redisson</artifactId>
      <version>4.8.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework.session</groupId>
      <artifactId>spring-session-data-redis</artifactId>
      <version>4.2.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework</groupId>
      <artifactId>spring-web</artifactId>
      <version>7.1.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>jakarta.servlet</groupId>
      <artifactId>jakarta.servlet-api</artifactId>
      <version>6.1.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>-XX:+UseSerialGC -XX:TieredStopAtLevel=1</argLine>
          <forkCount>${forks}</forkCount>
          <systemPropertyVariables>
            <redisha.fork>${surefire.forkNumber}</redisha.fork>
            <redisha.root>${redisha.root}</redisha.root>
            <redisha.tools>${redisha.tools}</redisha.tools>
            <redisha.dist>${redisha.dist}</redisha.dist>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Runs the tests that need a cluster, in place of the others. -->
    <profile>
      <id>cluster</id>
      <properties>
        <groups>cluster &amp; !slow</groups>
        <forks>1</forks>
      </properties>
    </profile>
    <!-- Runs the cluster tests that take too long for make test. -->
    <profile>
      <id>slow</id>
      <properties>
        <groups>slow</groups>
        <forks>1</forks>
      </properties>
    </profile>
  </profiles>
</project>
