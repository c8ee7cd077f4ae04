<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-nbgui-project">
    <comment>Naive Bayes project</comment>
    <comment xml:lang="zh_CN">朴素贝叶斯项目</comment>
    <icon name="nbgui"/>
    <glob pattern="*.nbproject"/>
  </mime-type>
  <mime-type type="application/x-nbgui-model">
    <comment>Naive Bayes model</comment>
    <comment xml:lang="zh_CN">朴素贝叶斯模型</comment>
    <icon name="nbgui"/>
    <glob pattern="*.nbmodel"/>
  </mime-type>
</mime-info>
