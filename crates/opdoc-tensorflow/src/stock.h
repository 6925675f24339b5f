// The attr specs that TensorFlow's headers supply to op registrations.
namespace tensorflow {
inline std::string GetPaddingAttrString() { return "padding: {'SAME', 'VALID'}"; }
inline std::string GetPaddingAttrStringWithExplicit() { return "padding: {'SAME', 'VALID', 'EXPLICIT'}"; }
inline std::string GetExplicitPaddingsAttrString() { return "explicit_paddings: list(int) = []"; }
inline std::string GetMirrorPadModeAttrString() { return "mode: {'REFLECT', 'SYMMETRIC'}"; }
inline std::string GetConvnetDataFormatAttrString() { return "data_format: {'NHWC', 'NCHW'} = 'NHWC'"; }
inline std::string GetConvnet3dDataFormatAttrString() { return "data_format: {'NDHWC', 'NCDHW'} = 'NDHWC'"; }
inline std::string GetConvnetDataFormat2D3DAttrString() {
  return "data_format: {'NHWC', 'NCHW', 'NDHWC', 'NCDHW'} = 'NHWC'";
}
inline std::string GetConvnetFilterFormatAttrString() { return "filter_format: {'HWIO', 'OIHW'} = 'HWIO'"; }
inline std::string GetConvnet3dFilterFormatAttrString() { return "filter_format: {'DHWIO', 'OIDHW'} = 'DHWIO'"; }
}
