package io.evenkeel.appmaster;

import io.evenkeel.appmaster.yarn.YarnApplication;
import io.evenkeel.common.launch.ContainerMain;

/** The main class of the master's container. */
public final class AppMaster {
  private AppMaster() {}

  public static void main(String[] arguments) {
    ContainerMain.run("master", context -> new YarnApplication(context).run());
  }
}
