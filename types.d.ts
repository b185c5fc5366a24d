// NiceGUI serves this module, without types.
declare module "nicegui-uplot";
