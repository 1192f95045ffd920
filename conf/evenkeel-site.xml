<?xml version="1.0" encoding="UTF-8"?>
<!--
  Your defaults for Evenkeel's settings, which docs/settings.md lists. For example:

  <property>
    <name>evenkeel.queue</name>
    <value>analytics</value>
    <final>true</final>
  </property>
-->
<configuration>
</configuration>
