<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.evenkeel</groupId>
    <artifactId>evenkeel-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>evenkeel-sandbox</artifactId>
  <description>HDFS and YARN on one machine, and the end-to-end tests.</description>

  <properties>
    <sandbox.hadoop.version>3.5.0</sandbox.hadoop.version>
    <sandbox.hadoop.directory>${project.build.directory}/hadoop-${sandbox.hadoop.version}</sandbox.hadoop.directory>
    <sandbox.daemon.artifacts>
      hadoop-mapreduce-client-app,hadoop-mapreduce-client-common,hadoop-mapreduce-client-core,hadoop-mapreduce-client-hs,hadoop-mapreduce-client-jobclient,hadoop-mapreduce-client-shuffle,junit,junit-jupiter-api,junit-platform-commons,opentest4j,hamcrest-core
    </sandbox.daemon.artifacts>
  </properties>

  <dependencyManagement>
    <!-- The parent holds these to the product's Hadoop, without the Jetty that daemons need. -->
    <dependencies>
      <dependency>
        <groupId>org.apache.hadoop</groupId>
        <artifactId>hadoop-common</artifactId>
        <version>${sandbox.hadoop.version}</version>
      </dependency>
      <dependency>
        <groupId>org.apache.hadoop</groupId>
        <artifactId>hadoop-hdfs-client</artifactId>
        <version>${sandbox.hadoop.version}</version>
      </dependency>
      <dependency>
        <groupId>org.apache.hadoop</groupId>
        <artifactId>hadoop-yarn-client</artifactId>
        <version>${sandbox.hadoop.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-minicluster</artifactId>
      <version>${sandbox.hadoop.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-hdfs-client</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-yarn-client</artifactId>
    </dependency>
    <!-- The mini-clusters make assertions: with JUnit 5 since Hadoop 3.5, with JUnit 4 before. -->
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>junit</groupId>
      <artifactId>junit</artifactId>
      <version>4.13.2</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>evenkeel-sandbox</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <mainClass>io.evenkeel.sandbox.SandboxMain</mainClass>
            </manifest>
            <manifestEntries>
              <Hadoop-Version>${sandbox.hadoop.version}</Hadoop-Version>
            </manifestEntries>
          </archive>
          <!-- A change of Hadoop version alone must reach the manifest. -->
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <configuration>
          <includeScope>runtime</includeScope>
          <silent>true</silent>
        </configuration>
        <executions>
          <execution>
            <!-- What clients and containers see. As on a real cluster, MapReduce is not in it. -->
            <id>shared-jars</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <outputDirectory>${sandbox.hadoop.directory}/shared</outputDirectory>
              <excludeClassifiers>tests</excludeClassifiers>
              <excludeArtifactIds>${sandbox.daemon.artifacts}</excludeArtifactIds>
            </configuration>
          </execution>
          <execution>
            <id>mini-cluster-jars</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <outputDirectory>${sandbox.hadoop.directory}/daemons</outputDirectory>
              <includeClassifiers>tests</includeClassifiers>
            </configuration>
          </execution>
          <execution>
            <id>daemon-jars</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <outputDirectory>${sandbox.hadoop.directory}/daemons</outputDirectory>
              <includeArtifactIds>${sandbox.daemon.artifacts}</includeArtifactIds>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <argLine>-Xmx2g -XX:+UseSerialGC -XX:TieredStopAtLevel=1 --add-opens=java.base/java.lang=ALL-UNNAMED
            "-Djdk.net.hosts.file=${project.build.directory}/hosts"</argLine>
          <systemPropertyVariables>
            <evenkeel.checkout>${project.basedir}/..</evenkeel.checkout>
            <log4j.configuration>io/evenkeel/sandbox/daemon-log4j.properties</log4j.configuration>
            <sandbox.log>${project.build.directory}/cluster.log</sandbox.log>
          </systemPropertyVariables>
          <environmentVariables>
            <!-- Containers inherit it from the NodeManagers. -->
            <JAVA_HOME>${java.home}</JAVA_HOME>
          </environmentVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Has evenkeel.jar built before the tests that run it, and adds nothing to a classpath. -->
      <id>after-the-product</id>
      <activation>
        <property>
          <name>!skipTests</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>io.evenkeel</groupId>
          <artifactId>evenkeel-client</artifactId>
          <version>${project.version}</version>
          <type>pom</type>
          <scope>test</scope>
          <exclusions>
            <exclusion>
              <groupId>*</groupId>
              <artifactId>*</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
